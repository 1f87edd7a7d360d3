name: demo-script
description: 脚本示例 / A Python script that asks, and on yes writes demo-script.md.
inputs:
  note: {type: string, default: 这是脚本记下的一句话。}
  question: {type: string, default: 要记下来吗？}
steps:
  - script: scripts/note.py
    with:
      note: ${note}
      question: ${question}
    output: {saved: boolean}
