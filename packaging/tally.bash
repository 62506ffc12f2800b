# Completion for tally, which lists its own filters, flags and values.
# shellcheck shell=bash

_tally() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word asked=()
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD > 1)); then
    [[ $current == -* ]] && previous=
    asked=("${COMP_WORDS[1]}" "$previous")
  fi
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")")
  done < <("$1" --complete "${asked[@]}" 2>/dev/null)
  return 0
}
complete -o default -F _tally tally
