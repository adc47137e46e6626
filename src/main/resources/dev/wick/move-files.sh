# Moves staged files into the current folder: all of them, or none. It runs in a session of its own, so it also ends
# properly if wick is killed. The staging folder holds:
#   plan      defines "each", which calls a function with A, M or D and the path of each change, removals first;
#             and "commit", "has_committed" and "settle", for what goes with the files. $arriving is the tree of the files
#   ready     becomes running.PID, so that only one process takes the job
#   new, old  the files that arrive, and those that they replace
#   moved, done, undone   marks of how far it came
#   kept      the files whose saves could not be merged back; taken, those whose own changes a hook would have committed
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

# Somebody has changed a file since it arrived. That change goes into the version that comes back.
keep_save() {
  [ -f "$stage/old/$1" ] && [ ! -L "$stage/old/$1" ] &&
    git cat-file --filters "$arriving:$1" >"$stage/arrived" &&
    cp -p "$stage/old/$1" "$stage/merged" &&
    git merge-file -q "$stage/merged" "$stage/arrived" "./$1" &&
    cat "$stage/merged" >"$stage/old/$1"
}

take_out() {
  if [ "$1" = D ] || present "$stage/new/$2" || ! present "./$2"; then return 0; fi
  if [ ! -L "./$2" ] && [ -n "$(find "./$2" -prune -newer "$stage/plan")" ]; then
    keep_save "$2" 2>/dev/null || printf 'new/%s\n' "$2" >>"$stage/kept"
  fi
  move "./$2" "$stage/new/$2"
}

put_back() { [ "$1" = A ] || ! present "$stage/old/$2" || move "$stage/old/$2" "./$2"; }

prune() {
  case $1:$2 in "$pruned":*/*) rmdir -p "./${2%/*}" 2>/dev/null ;; esac
  return 0
}

head_now() { git rev-parse -q --verify HEAD; }

# The user may commit meanwhile too. A hook may have changed what the staging folder's index holds.
is_own_commit() {
  [ "$(head_now)" != "$old_head" ] || return 1
  [ -n "$(head_now)" ] || return 0
  made=$(git rev-parse 'HEAD^{tree}')
  [ "$made" = "$planned" ] || [ "$made" = "$(GIT_INDEX_FILE=$stage/index git write-tree)" ]
}

differing() { git -c core.quotePath=false diff-tree -r --name-only "$1" "$2"; }

# Whether the user's changes to a file can still be made on top of the commit.
spares() {
  git cat-file blob "HEAD:$1" >"$stage/made" && git cat-file blob "$planned:$1" >"$stage/planned" &&
    git cat-file blob "$arriving:$1" >"$stage/arrived" &&
    git merge-file -q -p "$stage/made" "$stage/planned" "$stage/arrived" >"$stage/merged" && ! cmp -s "$stage/made" "$stage/merged"
}

# Hooks see the merged files, so one that adds a file again also adds the user's uncommitted changes to it.
guarded_commit() {
  [ "$(head_now)" = "$old_head" ] || { echo 'The branch has just moved. Try again.'; return 1; }
  make_commit || return
  [ -n "$(head_now)" ] || return 0
  { differing "$planned" HEAD; differing "$planned" "$arriving"; } | LC_ALL=C sort | LC_ALL=C uniq -d |
    while IFS= read -r name; do spares "$name" 2>/dev/null || printf '%s\n' "$name"; done >"$stage/taken"
  [ -s "$stage/taken" ] || return 0
  if [ -n "$old_head" ]; then git update-ref HEAD "$old_head"; else git update-ref -d HEAD; fi
  return 1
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
