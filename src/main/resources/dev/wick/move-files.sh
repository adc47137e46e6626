# Moves staged files into the current folder: all of them, or none. It runs in a session of its own, so it also ends
# properly if wick is killed. The staging folder holds:
#   plan      defines "each", which calls a function with A, M or D and the path of each change, removals first;
#             and "commit", "has_committed" and "settle", for what goes with the files
#   ready     becomes running.PID, so that only one process takes the job
#   new, old  the files that arrive, and those that they replace
#   moved, done, undone, kept   marks of how far it came
stage=$1
. "$stage/plan"

present() { [ -e "$1" ] || [ -L "$1" ]; }

move() {
  if [ -d "$2" ] && [ ! -L "$2" ]; then find "$2" -depth -type d -exec rmdir {} \;; fi
  if present "$2"; then
    printf '%s is in the way\n' "$2" >&2
    return 1
  fi
  { [ -d "${2%/*}" ] || mkdir -p "${2%/*}"; } && mv "$1" "$2"
}

forward() {
  { [ "$1" = A ] || move "./$2" "$stage/old/$2"; } && { [ "$1" = D ] || move "$stage/new/$2" "./$2"; }
}

take_out() {
  if [ "$1" = D ] || present "$stage/new/$2" || ! present "./$2"; then return 0; fi
  # Somebody has changed it since it arrived.
  if [ ! -L "./$2" ] && [ -n "$(find "./$2" -prune -newer "$stage/plan")" ]; then : >"$stage/kept"; fi
  move "./$2" "$stage/new/$2"
}

put_back() { [ "$1" = A ] || ! present "$stage/old/$2" || move "$stage/old/$2" "./$2"; }

prune() {
  case $1:$2 in "$pruned":*/*) rmdir -p "./${2%/*}" 2>/dev/null ;; esac
  return 0
}

finish() {
  settle
  pruned=D
  each prune
  mv "$stage/moved" "$stage/done"
}

recover() {
  if [ -e "$stage/moved" ] && has_committed; then
    finish
  else
    pruned=A
    each take_out && each put_back && each prune && mv "$stage/plan" "$stage/undone"
  fi
}

if [ "${2:-}" = recover ]; then
  recover
elif mv "$stage/ready" "$stage/running.$$"; then
  # wick may be gone, and then nobody reads a pipe.
  exec >>"$stage/log" 2>&1
  if each forward && mv "$stage/moving" "$stage/moved" && commit; then finish; else recover; fi
fi
