# A routing for `develop` in which the implementer, both reviewers and the arbiter are of four
# families. Copy it to .agents/workbench.yaml, and spell each model as your provider does.
runtime: claude-code

roles:
  main:
    runtime: claude-code
    model: claude-opus-5-5
    fallbacks:
      - runtime: pi
        model: openai/gpt-6.1-sol
  repo-researcher: {runtime: pi, model: deepseek/deepseek-v4.1-flash, thinking: max}
  web-researcher: {runtime: pi, model: deepseek/deepseek-v4.1-flash, thinking: max}
  implementer: {runtime: pi, model: deepseek/deepseek-v4.1-flash, thinking: max}
  tester: {runtime: pi, model: deepseek/deepseek-v4.1-flash, thinking: max}
  reviewer: {runtime: pi, model: openai/gpt-6-luna, thinking: medium}
  secondary-reviewer: {runtime: pi, model: zai/glm-5.3-flash, thinking: max}
  escalation-reviewer:
    runtime: claude-code
    model: claude-sonnet-5-5
    thinking: medium
    fallbacks: # Main rules only if all three families had a part in the dispute.
      - {runtime: pi, model: zai/glm-5.3-flash, thinking: max}
      - {runtime: pi, model: openai/gpt-6-luna, thinking: medium}
  expert: {runtime: claude-code, model: claude-opus-5-5, thinking: medium}
