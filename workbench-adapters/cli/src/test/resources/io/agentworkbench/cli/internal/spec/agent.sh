#!/bin/sh
# Plays every role for a till that is written in shell. While the file named by $1 exists, the
# implementer of task 3 gets its sums wrong.
request=$(cat)
step=$(printf '%s' "$request" | grep -o '"step":"[^"]*"' | cut -d '"' -f 4)
says() { printf '{"output": %s}\n' "$1"; }
drafts() { says "{\"note\": \"\", \"markdown\": \"$1\"}"; }
asks() { printf '%s' "$request" | grep -qF -- "$1"; }
task() {
  printf -- '- [ ] %s. Write %s\\n  - Files: `lib/%s.sh`, `test/%s.sh`\\n  - Depends on: %s\\n  - _Requirements: 1.%s_\\n'     "$1" "$2" "$2" "$2" "$3" "$1"
}
writes() {
  mkdir -p lib test
  echo "$1() { echo \$(($2)); }" > "lib/$1.sh"
  echo "[ \"\$($1 100)\" = $3 ]" > "test/$1.sh"
}
changed() { echo "[\"lib/$1.sh\", \"test/$1.sh\"]"; }
case $step in
  *'[1]'*) part=tax ;; *'[2]'*) part=total ;; *'[3]'*) part=tip ;; *'[4]'*) part=bill ;;
esac
done='{"status": "DONE", "summary": "Wrote it."}'

case $step in
  */survey) says '{"rules": [{"topic": "STACK", "text": "POSIX shell.", "source": "Makefile"}]}' ;;
  */questions) says '{"questions": []}' ;;
  */draft)
    if asks 'Write PLAN.md'; then
      drafts '# Plan\n\n## Feature: till\n\nAdd up a bill.'
    elif asks 'Write the requirements'; then
      drafts '### Requirement 1: Bill\n1. THE till SHALL add tax.\n2. THE till SHALL total.\n3. THE till SHALL tip.\n4. THE till SHALL bill.'
    elif asks 'Write the design'; then
      drafts '# Design\n\nOne function a file.\n\nNo properties: each sum is one example.'
    else
      drafts "$(task 1 tax none)$(task 2 total 1)$(task 3 tip none)$(task 4 bill '2, 3')"
    fi ;;
  */develop | */fix)
    case $part in
      tax) case $step in */fix) writes tax '$1 / 5' 20 ;; *) writes tax 20 20 ;; esac ;;
      total) writes total '$1 + $(tax $1)' 120 ;;
      tip) if [ -e "$1" ]; then writes tip '$1 / 2' 10; else writes tip '$1 / 10' 10; fi ;;
      bill) writes bill '$(total $1) + $(tip $1)' 130 ;;
    esac
    says "$done" ;;
  */review)
    findings=
    if asks '$((20))'; then
      findings='{"id": "", "severity": "P0", "file": "lib/tax.sh", "line": 1, "issue": "The tax is a constant.",
        "evidence": "tax 200 gives 20", "suggestedFix": "Compute it.", "reference": "1.1"}'
    fi
    says "{\"summary\": \"Read.\", \"complete\": true, \"filesReviewed\": $(changed $part), \"findings\": [$findings]}" ;;
  */qa) exit 1 ;;
  */already-red) says '{"unrelated": []}' ;;
  split)
    says '{"reason": "Small.", "requirements": ["It halves"], "contract": "",
      "workers": [{"name": "half", "task": "Halve", "files": ["lib", "test"], "requirements": ["R1"]}]}' ;;
  */work)
    writes half '$1 / 2' 50
    says '{"summary": "Wrote it.", "conflicts": ["Round up or down?"],
      "learned": {"lessons": [{"summary": "Shell division rounds down", "tags": ["shell"], "text": "Use cents."}]}}' ;;
  */mend) echo '{"text": "It rounds down already."}' ;;
  *reconcile)
    says "{\"summary\": \"It halves.\", \"filesReviewed\": $(changed half), \"findings\": [], \"rulings\": [],
      \"newConflicts\": [], \"requirements\": [{\"id\": \"R1\", \"met\": true, \"evidence\": \"test/half.sh\"}]}" ;;
  *) echo "No script for $step" >&2; exit 77 ;;
esac
