name: brief-zh
description: 写一份简报（用户说中文）
examples:
  - 写一份简报
  - 写个简报
  - 帮我写一份简报
  - 写一份关于${topic}的简报
  - 帮我写一份关于${topic}的简报
  - 写一份简报，主题是${topic}
slots:
  topic: {type: string, question: 主题是什么？}
workflow: brief
