name: brief
description: 写一份简报 / Write a brief on a topic.
inputs:
  topic: string
  language: {type: string, default: 中文}
  closing: {type: string, default: 结论：}
  ready: {type: string, default: 简报好了}
steps:
  - id: outline
    agent: List three points that a brief on ${topic} should make, in ${language}.
    role: brief-writer
    readOnly: true

  # The prompt leaves out the closing line on purpose, to show a rejection and the retry.
  - id: draft
    agent: Write a brief on ${topic} that follows ${outline}, in ${language}.
    role: brief-writer
    readOnly: true
    critic:
      check: ${draft} contains ${closing}
      reason: A line is missing. End the brief with a line that starts with ${closing}

  - id: summary
    agent: Sum up ${draft} in one sentence, in ${language}.
    role: brief-writer
    readOnly: true

  - id: save
    artifact: brief.md
    content: |
      # ${topic}

      ${summary}

      ${draft}

  - notify: ${ready}
output: ${save.path}
