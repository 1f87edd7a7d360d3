name: brief-en
description: Write a brief (the user writes in English).
examples:
  - write a brief
  - write a brief about ${topic}
  - write a brief on ${topic}
slots:
  topic:
    type: string
    question: What is the topic?
workflow: brief
with:
  language: English
  closing: "Conclusion:"
  ready: The brief is ready
