# Stands in for Herdr 0.8.2, with the outputs and errors that its source shows. Its state is kept in
# files beside it, and that of each open pane in panes/ID. A test gives the agents their behaviour in
# on-start, on-prompt, on-wait and on-keys, where $cwd is the pane's folder and $task its task file.
cd "$(dirname "$0")" || exit 2
echo "$*" >>calls
mkdir -p panes

fail() {
  echo "{\"id\":\"cli\",\"error\":{\"code\":\"$1\",\"message\":\"scripted\"}}" >&2
  exit 1
}
usage() { echo "$1" >&2 && exit 2; }
result() { echo "{\"id\":\"cli\",\"result\":{\"type\":\"$1\"${2:+,$2}}}"; }
info() {
  printf '{"name":"%s","pane_id":"%s","agent_status":"%s","state_change_seq":%s%s}' \
    "$(cat "$1/name")" "${1#panes/}" "$(cat "$1/status")" "$(wc -l <"$1/changes")" \
    "$([ -f "$1/pending" ] && echo ',"launch_pending":true')"
}
agent() { result "$1" "\"agent\":$(info "$pane")"; }
become() { echo "$1" >"$pane/status" && echo >>"$pane/changes"; }
finish() { cp answer "$(cat "$pane/answer-path")" && become done; }
behave() { cwd=$(cat "$pane/cwd") && if [ -f "$1" ]; then . "./$1"; fi; }
# True on only the first call with that word.
first() { [ ! -f "once-$1" ] && : >"once-$1"; }
# Ids are never used again.
open() {
  n=1
  until mkdir "id-$n" 2>/dev/null; do n=$((n + 1)); done
  id=$1$n
  mkdir "panes/$id"
  while [ "$1" != --cwd ]; do shift; done
  echo "$2" >"panes/$id/cwd"
}

[ -f down ] && fail server_not_running
case "$1 $2" in
"agent get" | "agent prompt" | "agent wait" | "agent read" | "agent send-keys")
  pane=$(grep -lxs "$3" panes/*/name)
  [ -n "$pane" ] || fail agent_not_found
  pane=${pane%/name}
  ;;
esac

case "$1 $2" in
"workspace create")
  open w7:p "$@"
  result workspace_created "\"root_pane\":{\"pane_id\":\"$id\"}"
  ;;
"pane split")
  open w1:p "$@"
  result pane_info "\"pane\":{\"pane_id\":\"$id\"}"
  ;;
"pane close")
  [ -d "panes/$3" ] || fail pane_not_found
  rm -r "panes/$3"
  result ok
  ;;
"agent start")
  case $5 in pi | claude | codex | gemini | opencode) ;; *) usage "unsupported interactive agent kind: $5" ;; esac
  echo "$3" | grep -Eq '^[a-z][a-z0-9_-]{0,31}$' || fail invalid_agent_name
  case "$*" in *[[:cntrl:]]*) fail invalid_agent_argument ;; esac
  grep -qxs "$3" panes/*/name && fail agent_name_taken
  pane=panes/$7
  [ -d "$pane" ] || fail agent_pane_not_found
  [ -f "$pane/name" ] && fail agent_pane_busy
  [ "$9" -gt 3000 ] && [ "$9" -le 300000 ] || fail invalid_agent_timeout
  become idle
  echo "$3" >"$pane/name"
  behave on-start
  agent agent_started
  ;;
"agent prompt")
  [ "$(cat "$pane/status")" = blocked ] && fail agent_blocked
  [ -f "$pane/pending" ] && fail agent_not_ready
  line=$4
  task=$(echo "$line" | sed -n 's/^Read the file \(.*\) and do what it says\.$/\1/p')
  if [ -n "$task" ]; then
    sed -n '$s/.* to the file //p' "$task" >"$pane/answer-path"
    cp "$task" "task.$$" && mv "task.$$" task
  fi
  behave on-prompt
  agent agent_prompted
  ;;
"agent wait") rm -f "$pane/pending" && behave on-wait && agent agent_info ;;
"agent send-keys") behave on-keys && result ok ;;
"agent get") agent agent_info ;;
"agent list")
  all=
  for pane in panes/*; do
    [ -f "$pane/name" ] && all="${all:+$all,}$(info "$pane")"
  done
  result agent_list "\"agents\":[$all]"
  ;;
"agent read") if [ -f screen ]; then cat screen; fi ;;
*) usage "unknown command" ;;
esac
