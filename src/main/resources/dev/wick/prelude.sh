# Defined in the shell of every command. Reading a repository needs no approval, so the settings by which a
# repository could start a program while it is read are switched off. Other subcommands run as they are.
git() (
  while :; do
    case ${1:-} in
      --no-pager) shift ;;
      -C) cd -P -- "${2:-.}" && shift 2 || exit ;;
      *) break ;;
    esac
  done
  subcommand=${1:-}
  case $subcommand in
    status) shift && set -- status --ignore-submodules=dirty "$@" ;;
    diff) shift && set -- diff --no-ext-diff --no-textconv --ignore-submodules=dirty "$@" ;;
    log | show) shift && set -- "$subcommand" --no-ext-diff --no-textconv "$@" ;;
    blame) shift && set -- blame --no-textconv "$@" ;;
    grep | ls-files | ls-tree | cat-file | check-ignore | rev-parse | rev-list | shortlog | describe | merge-base) ;;
    show-ref | for-each-ref | reflog) ;;
    *)
      case "$subcommand ${2:-} ${3:-} " in
        'stash show -p '* | 'stash show --stat '* | 'stash show --name-only '*)
          shift 2 && set -- stash show --no-ext-diff --no-textconv "$@" ;;
        'stash list '* | 'worktree list '* | 'tag -l '* | 'tag --list '* | 'tag --contains '* | 'tag --points-at '*) ;;
        'branch --list '* | 'branch --contains '* | 'branch --merged '* | 'branch --no-merged '*) ;;
        *) command git "$@"; exit ;;
      esac ;;
  esac
  filters=$(command git config --show-scope --name-only --get-regexp '^filter\.' 2>/dev/null)
  [ $? -le 1 ] || filters=$(command git config --name-only --get-regexp '^filter\.' 2>/dev/null)
  set -f
  IFS='
'
  for key in $filters; do
    case $key in
      global* | system*) ;;
      *=*) echo "wick: this repository has a filter that cannot be switched off: $key" >&2; exit 1 ;;
      *) set -- -c "filter.${key#*filter.}=" "$@" ;;
    esac
  done
  export GIT_OPTIONAL_LOCKS=0 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none
  if [ -n "${wick_attributes:-}" ]; then
    # These mark files of secrets as binary, so that no diff or search shows their lines.
    own=$(command git config --path core.attributesFile) || own=${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/attributes
    attributes=$(mktemp "${TMPDIR:-/tmp}/wick-attributes-XXXXXX") || exit
    trap 'rm -f "$attributes"' EXIT
    { cat "$own" 2>/dev/null; printf '\n%b\n' "$wick_attributes"; } >"$attributes" || exit
    # The repository's own attributes win over these. A driver that not all files have is made binary. Other files are left out.
    if wick_prints_lines "$@"; then
      exposed=
      usual=$(command git -c core.fsmonitor= check-attr diff -- wick-any-file 2>/dev/null)
      for entry in $(wick_diff_attributes 2>/dev/null); do
        case ${entry##*: } in
          unset) ;;
          set | unspecified | "${usual##*: }") name=${entry%: diff: *} && exposed="$exposed$IFS:(top,exclude,glob)**/${name#\*\*/}" ;;
          *) set -- -c "diff.${entry##*: }.binary=true" "$@" ;;
        esac
      done
      [ "$subcommand" != stash ] || [ -n "$(wick_tracked_secrets)" ] || exposed=
      if [ -n "$exposed" ]; then
        echo 'wick: files of secrets are left out, because .gitattributes would show their lines.' >&2
        [ "$subcommand" != stash ] || { echo 'wick: use git diff "stash@{0}^" "stash@{0}" instead.' >&2; exit 1; }
        set -- "$@" $exposed
      fi
    fi
    set -- -c "core.attributesFile=$attributes" "$@"
  fi
  command git -c core.fsmonitor= -c core.hooksPath=/dev/null -c diff.submodule=short -c status.submoduleSummary=false \
    -c log.showSignature=false -c log.diffMerges=separate -c gpg.program=false -c gpg.openpgp.program=false \
    -c gpg.ssh.program=false -c gpg.x509.program=false "$@"
)

wick_marking_git() { command git -c core.fsmonitor= -c core.quotePath=false -c "core.attributesFile=$attributes" "$@"; }

wick_tracked_secrets() { wick_marking_git ls-files -- ':(top,attr:wick-secret)' 2>/dev/null; }

# The "diff" attribute of each tracked file of secrets, and of each such pattern, which stands for the files of earlier commits.
wick_diff_attributes() {
  { wick_tracked_secrets; printf '%b\n' "$wick_attributes" | sed -n 's/ -diff .*//p'; } |
    wick_marking_git check-attr --stdin diff | sed 's,^\(\.\./\)*,,'
}

wick_prints_lines() {
  case $subcommand in grep | diff | show) answer=0 ;; log | stash) answer=1 ;; *) return 1 ;; esac
  for word; do
    case $word in
      -p | -u | -U* | --patch* | --unified* | --word-diff* | --color-words* | -c | --cc | --binary) return 0 ;;
      --quiet | --stat* | --numstat | --shortstat | --name-only | --name-status | -s | --no-patch) [ "$subcommand" = grep ] || answer=1 ;;
    esac
  done
  return $answer
}

# Runs a search with more options. They go after its own, which could otherwise bring the files back in.
wick_search() (
  more=$1 program=$2
  shift 2
  for word; do
    shift
    if [ "$word" = -- ]; then
      eval "set -- \"\$@\" $more"
      more=
    fi
    set -- "$@" "$word"
  done
  eval "command $program \"\$@\" $more"
)

# These tell wick of exit statuses that the rest of a line would hide.
wick_note() {
  { printf '%s %s\0' "$1" "$2" >>"${wick_notes:-/dev/null}"; } 2>/dev/null || :
}
wick_noting() {
  if command "$@"; then set -- 0 "$*"; else set -- $? "$*"; fi
  wick_note "$1" "$2"
  return "$1"
}
