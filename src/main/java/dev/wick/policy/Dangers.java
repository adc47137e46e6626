package dev.wick.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises commands that destroy things or reach far. This guards against accidents, not against a determined model. */
final class Dangers {
    /** A program, or "git" and a subcommand, is dangerous when its arguments, joined and padded with spaces, hold {@code when}. */
    private record Danger(Pattern program, Pattern when, String why) {
        Danger(String program, String when, String why) {
            this(Pattern.compile(program), Pattern.compile(when), why);
        }
    }

    private static final List<Danger> ALL = List.of(
            new Danger("rm|unlink|shred|srm|rimraf", "", "deletes files"),
            new Danger("npx|pnpx|bunx|uvx", "^( -\\S++)*+ (rm|rimraf)[ @]", "deletes files here"),
            new Danger(
                    "uv|poetry|pipenv|conda|pnpm|yarn|bundle",
                    "^ (run|exec|dlx)( -\\S++)*+ (rm|rimraf) ",
                    "deletes files here"),
            new Danger("find", " -delete ", "-delete deletes files"),
            new Danger("rsync", " --(del|remove-source)", "deletes files here"),
            new Danger("truncate", "", "discards a file's content"),
            new Danger("wick", " answer ", "answer approves in your place"),
            new Danger("sudo|doas|su|pkexec", "", "runs as another user"),
            new Danger(
                    "kill", "(?i) (-[sn] ?|--signal[ =]|-)(9|(sig)?kill) |. -1 $", "kills with no chance to clean up"),
            new Danger("killall|killall5|pkill", "", "kills processes by name"),
            new Danger("mkfs(\\..*)?|mke2fs|mkswap|wipefs|blkdiscard|[cs]?fdisk|sgdisk|parted", "", "can erase a disk"),
            new Danger("dd", "", "overwrites files and disks"),
            new Danger("chmod", " [0-7]{2,4}[2367] |[ ,][ug]*[ao][ugoa]*[+=][rxXst]*w", "lets everyone write"),
            new Danger("chmod|chown|chgrp", " (-[a-zA-Z]*R|--recursive)", "changes a whole tree's permissions"),
            new Danger("shutdown|reboot|halt|poweroff|init|telinit", "", "stops the machine"),
            new Danger("systemctl", " (poweroff|reboot|halt|suspend|hibernate|kexec) ", "stops the machine"),
            new Danger("crontab", " -[a-z]*r", "-r deletes scheduled jobs"),
            new Danger("git reset", " --ha", "--hard discards uncommitted work"),
            new Danger("git clean", "^(?!.* (-[a-zA-Z]*n[a-zA-Z]*|--dry-run) )", "deletes untracked files"),
            new Danger(
                    "git push",
                    " (-[a-zA-Z]*[fd]|--for|--del|--mirror|--prune|[+:]\\S)",
                    "overwrites or deletes remote history"),
            new Danger(
                    "git (checkout|switch)",
                    " (-- |-[a-z]*f[a-z]* |--force|--discard-changes)",
                    "discards uncommitted work"),
            new Danger("git restore", "^(?!.* (--staged|-S) )| (--worktree|-W) ", "discards uncommitted work"),
            new Danger("git rm", " (-[a-z]*f|--force)", "-f deletes uncommitted work"),
            new Danger(
                    "git branch",
                    " -[a-zA-Z]*D|(?=.* (-[a-z]*d|--delete))(?=.* (-[a-z]*f|--force))",
                    "-D deletes unmerged work"),
            new Danger("git worktree", "^ remove .*(-f|--force)", "remove --force deletes uncommitted work"),
            new Danger("git (reflog|update-ref)", " (expire|delete|-d) ", "deletes the way back to lost commits"),
            new Danger(
                    "git config",
                    "^( --\\S++)*+ (?!user\\.|-|get )\\S+ \\S| --(unset|edit|remove-section)",
                    "writes git's settings, which can start programs"),
            new Danger("git stash", "^ (drop|clear) ", "deletes stashed work"),
            new Danger("git filter-(branch|repo)", "", "rewrites history"));

    private static final Set<String> DOWNLOADERS = Set.of("curl", "wget", "fetch");
    private static final Pattern INTERPRETER = Pattern.compile("python[\\d.]*|perl|ruby|node|php");

    private Dangers() {}

    /** Why {@code part} of {@code line} is dangerous. */
    static Optional<String> of(Invocation part, ShellLine line) {
        if (part.writes().stream()
                .anyMatch(target -> target.text().matches("/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/).*"))) {
            return Optional.of("it writes straight to a disk");
        }
        if (part.words().isEmpty()) {
            return Optional.empty();
        }
        if (!part.words().get(0).isLiteral()) {
            return Optional.of("the program's name is computed, so it could be anything");
        }
        boolean downloads = line.parts().stream().anyMatch(other -> DOWNLOADERS.contains(other.program()));
        boolean shell = ShellLine.SHELLS.contains(part.program())
                || part.program().equals("source")
                || part.program().equals(".");
        if ((shell || (downloads && INTERPRETER.matcher(part.program()).matches()))
                && (runsItsInput(part) || (shell && downloads && runsComputedScript(part)))) {
            return Optional.of(part.program() + (downloads ? " runs a download unseen" : " runs piped text unseen"));
        }
        List<String> words = GitWords.withoutGlobalOptions(part);
        int nameLength = part.program().equals("git") ? Math.min(2, words.size()) : 1;
        String name = String.join(" ", words.subList(0, nameLength));
        String arguments = words.stream()
                .skip(nameLength)
                .map(word -> word.replaceAll("\\s", "_") + " ")
                .collect(joining("", " ", ""));
        return ALL.stream()
                .filter(danger -> danger.program().matcher(name).matches()
                        && danger.when().matcher(arguments).find())
                .findFirst()
                .map(danger -> name + " " + danger.why());
    }

    private static boolean runsItsInput(Invocation part) {
        Optional<String> script = part.argumentTexts().stream()
                .filter(word -> !word.startsWith("-"))
                .findFirst();
        boolean fed = part.piped()
                || part.reads().stream().anyMatch(Word::computed)
                || part.inputs().stream().anyMatch(text -> text.equals(Word.UNKNOWN));
        boolean readsStdin = script.isEmpty()
                || script.get().equals("/dev/stdin")
                || part.argumentTexts().contains("-s")
                || part.argumentTexts().contains("-");
        return fed && readsStdin;
    }

    /** As in {@code bash <(curl ...)}. */
    private static boolean runsComputedScript(Invocation part) {
        return part.argumentTexts().stream()
                .filter(word -> !word.startsWith("-"))
                .limit(1)
                .anyMatch(Word.UNKNOWN::equals);
    }
}
