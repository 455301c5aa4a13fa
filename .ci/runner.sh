# shellcheck shell=bash
# Runs and times the commands of .ci/run, in the foreground and in one background process, whose log is printed when
# it ends. A failure in either stops both.

readonly background_log=build/background-steps.log
background_pid=
current_command=

# run_timed COMMAND...
run_timed() {
  if [[ -n $background_pid ]] && ! kill -0 "$background_pid" 2> /dev/null; then wait_for_background_process; fi
  current_command=${*#step_}
  printf '\n== %d:%02d  %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$current_command"
  (
    TIMEFORMAT="-- %0R s, with %0U + %0S s of CPU: $current_command"
    time "$@"
  )
}

# run_steps STEP...
run_steps() {
  local step
  for step in "$@"; do run_timed "step_$step"; done
}

# start_background_process COMMAND...
start_background_process() {
  mkdir -p build
  set -m  # Creates a process group, so that one signal also stops the child processes.
  "$@" < /dev/null &> $background_log &
  background_pid=$!
  set +m
}

wait_for_background_process() {
  [[ -n $background_pid ]] || return 0
  local status=0
  current_command="the last command of the background process"
  wait "$background_pid" || status=$?
  background_pid=
  printf '\n==== Log of the background process\n'
  cat $background_log
  ((status == 0)) || exit $status
}

print_exit_report() {
  local status=$?
  if [[ -n $background_pid ]]; then
    kill -- "-$background_pid" 2> /dev/null || true
    printf '\n==== Log of the background process, which was stopped\n'
    cat $background_log
  fi
  ((status == 0)) || printf '\nFAILED: %s\n' "${current_command:-the check for real data}"
  printf '\nCI took %d:%02d.\n' $((SECONDS / 60)) $((SECONDS % 60))
}
