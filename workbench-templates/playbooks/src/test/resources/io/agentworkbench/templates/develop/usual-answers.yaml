# What each step of Scene answers unless a test says otherwise. A name stands for that step's answer.
intake:
  goal: Greet the user
  type: IMPLEMENT
  reportOnly: false
  deliverables: [A greeting]
  acceptanceCriteria: [It greets, It is polite]
  scope: The app
  nonGoals: []
  allowedPaths: [src]
  risks: []
  impact: {textOnly: false, files: 2, lines: 20, concerns: []}
  intentUnclear: false
  repoResearch: []
  webResearch: []
  ambiguities: []
  screens: []
  assets: []
repo-research:
  summary: It does not greet.
  facts: [{statement: It says old, source: "src/app.txt:1"}]
  inferences: []
  openQuestions: []
web-research: repo-research
diagnose:
  symptom: No greeting
  reproduction: Read the file
  cause: src/app.txt:1
  evidence: []
  proposedFix: Say hello
  fixPaths: [src/app.txt]
  fixImpact: {textOnly: false, files: 1, lines: 2, concerns: []}
explain: {explanation: Because it is so., ambiguities: []}
triage: explain
plan:
  approach: Say hello
  contracts: []
  steps: [Edit src/app.txt]
  tests: []
  risks: []
  rollback: Revert
  additionalPaths: []
  concerns: []
  decisions: []
change:
  summary: It greets.
  criteria: [{result: MET, evidence: seen}]
  concerns: []
  decisions: []
implement:
  status: DONE
  summary: It greets.
  requirements: [{where: "src/app.txt:1", test: the check}]
  confirmedDecisions: [{where: "src/app.txt:1", test: the check}]
  compatibility: Unchanged
  checksRun: [All checks are green]
  limits: []
  walkthrough: {callChain: a, abstractions: b, tradeOffs: c, whereToExtend: d, whereToDebug: e}
  concerns: []
  decisions: []
  objections: []
  knowledge: []
fix: implement
correct: implement
review:
  summary: Reviewed.
  filesReviewed: []
  criteria: [{result: MET, evidence: seen}]
  findings: []
  undecided: []
  unrecordedDecisions: []
  concerns: []
  seriousTestGap: false
secondary-review: review
test: {summary: Tested., exercised: [The greeting], notTested: [], findings: [], seriousTestGap: false}
escalate: {result: UPHELD, reasoning: It is so, evidence: "src/app.txt:1"}
rule: escalate
assess:
  summary: Here is the answer.
  criteria: [{result: MET, evidence: seen}]
lessons: {lessons: []}
already-red: {unrelated: []}
