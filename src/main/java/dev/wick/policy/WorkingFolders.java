package dev.wick.policy;

import dev.wick.policy.rule.Places;
import dev.wick.policy.shell.Invocation;
import dev.wick.policy.shell.ShellLine;
import dev.wick.policy.shell.Word;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The folders in which the next part of a line may run. In a straight line of literal cds these are known exactly. In any
 * other, each cd may or may not have happened by then.
 */
final class WorkingFolders {
    private static final int MAX_FOLDERS = 16;

    /** The shell's $PWD and $OLDPWD, whose links are not resolved. {@code previous} is "" before the first cd. */
    private record Position(String folder, String previous) {}

    private final ShellLine line;
    private final FileSurvey files;
    private final Expansion expansion;
    private final Set<String> visited = new LinkedHashSet<>(List.of("."));
    /** Where the shell is if all of the present chain of && has succeeded. */
    private final Set<Position> here = new LinkedHashSet<>();
    /** Where it is if that chain has stopped early. */
    private final Set<Position> stopped = new LinkedHashSet<>();

    private boolean exact;
    private boolean missedOne;

    WorkingFolders(ShellLine line, FileSurvey files, Expansion expansion) {
        this.line = line;
        this.files = files;
        this.expansion = expansion;
        this.exact = line.isStraight() && line.parts().stream().anyMatch(WorkingFolders::changesFolder);
        String root = files.places.root();
        here.add(new Position(root, ""));
        // A shell keeps an inherited $PWD that leads to its folder, and "cd .." then goes by that name.
        String inherited = files.places.variable("PWD").orElse(root);
        if (exact
                && inherited.startsWith("/")
                && files.find(".", inherited).real().equals(root)) {
            here.add(new Position(files.places.spelled(inherited), ""));
        }
    }

    List<String> possible() {
        return exact
                ? here.stream()
                        .map(at -> files.find(at.folder(), ".").real())
                        .distinct()
                        .toList()
                : List.copyOf(visited);
    }

    /** Whether a part may run in a folder that is not among the {@link #possible} ones. */
    boolean hasLostTrack() {
        return !exact && missedOne;
    }

    boolean areTooMany() {
        return visited.size() > MAX_FOLDERS;
    }

    /** What follows runs however the chain before it ended. */
    void startChain() {
        here.addAll(stopped);
        stopped.clear();
    }

    /** The folders that a cd leads to, absolute or from each possible folder. Empty if that cannot be told. */
    Optional<List<String>> targetsOf(Invocation cd) {
        if (exact && canFollow(cd)) {
            return Optional.of(after(cd).stream().map(Position::folder).toList());
        }
        return isPlain(cd) ? Optional.of(cd.argumentTexts()) : Optional.empty();
    }

    /** {@code filesAreUnchanged} says that the line so far only reads, so that a folder which exists now will exist then. */
    void pass(Invocation part, boolean filesAreUnchanged) {
        if (!changesFolder(part)) {
            stopped.addAll(here);
            return;
        }
        noteVisit(part);
        exact &= canFollow(part);
        if (exact) {
            List<Position> next = after(part);
            if (!filesAreUnchanged || !next.stream().allMatch(at -> files.places.canEnter(at.folder()))) {
                stopped.addAll(here);
            }
            here.clear();
            here.addAll(next);
        }
    }

    private static boolean changesFolder(Invocation part) {
        return List.of("cd", "pushd", "popd").contains(part.program());
    }

    private boolean canFollow(Invocation cd) {
        if (!hasOneLiteral(cd)
                || !cd.words().get(0).text().equals("cd")
                || cd.wrapped()
                || cd.piped()
                || !cd.assigned().isEmpty()
                || here.size() + stopped.size() > MAX_FOLDERS) {
            return false;
        }
        String target = cd.argumentTexts().get(0);
        if (target.equals("-")) {
            return here.stream().noneMatch(at -> at.previous().isEmpty());
        }
        return !target.isEmpty() && !target.startsWith("-");
    }

    /** The shell resolves ".." by text, and if that fails, as the kernel does. */
    private List<Position> after(Invocation cd) {
        String target = cd.argumentTexts().get(0);
        List<Position> next = new ArrayList<>();
        for (Position at : here) {
            Places.Place place = files.find(at.folder(), target.equals("-") ? at.previous() : target);
            next.add(new Position(place.spelled(), at.folder()));
            if (!files.find(".", place.spelled()).real().equals(place.real())) {
                next.add(new Position(place.real(), at.folder()));
            }
        }
        return next;
    }

    private void noteVisit(Invocation part) {
        missedOne |= !isPlain(part) || line.hasLoop() || areTooMany();
        if (part.program().equals("popd")) {
            return;
        }
        Word target = part.arguments().stream()
                .filter(word -> !word.text().matches("-[LPe@-]*"))
                .findFirst()
                .orElse(Word.literal(part.argumentTexts().contains("-") ? "." : "~"));
        for (String folder : List.copyOf(visited)) {
            for (String path : files.upTo(MAX_FOLDERS, expansion.of(target, folder).stream())) {
                addVisited(files.find(folder, path).real());
            }
        }
    }

    /** Past the limit the oldest goes, so the workspace and the folder in which every cd has happened both stay. */
    private void addVisited(String folder) {
        visited.remove(folder);
        visited.add(folder);
        if (visited.size() > MAX_FOLDERS + 1) {
            visited.remove(List.copyOf(visited).get(1));
        }
    }

    /** Where ".." and "-" lead depends on the way that the shell came. */
    private static boolean isPlain(Invocation part) {
        return hasOneLiteral(part) && !part.argumentTexts().get(0).matches("(?s)-.*|(.*/)?\\.\\.(/.*)?");
    }

    private static boolean hasOneLiteral(Invocation part) {
        return part.program().equals("cd")
                && part.arguments().size() == 1
                && part.arguments().get(0).isLiteral();
    }
}
