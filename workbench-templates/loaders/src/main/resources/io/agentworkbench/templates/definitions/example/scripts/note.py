import workbench

YES = {"是", "是的", "要", "好", "好的", "y", "yes", "true"}

given = workbench.inputs()
reply = workbench.ask(given["question"])
saved = reply.strip().rstrip("。！.!").lower() in YES
if saved:
    workbench.artifact("demo-script.md", given["note"] + "\n")
print("已记下 / noted" if saved else "没有记 / not noted")
workbench.result({"saved": saved})
