package dev.wick.policy;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.policy.shell.Expanded;
import dev.wick.policy.shell.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Only the file system tells "git checkout FILE", which discards work, from "git checkout BRANCH". */
record Checkouts(FileSurvey files, Expansion expansion) {
    /** {@code elsewhere} says that the command may run in a folder other than its own. */
    Optional<Phrase> danger(Expanded expanded, boolean elsewhere) {
        List<String> words = expanded.words();
        if (words.size() < 3
                || !words.subList(0, 2).equals(List.of("git", "checkout"))
                || words.stream().anyMatch(word -> word.matches("-[a-z]*b.*|--orphan.*|--detach|-t|--track.*"))) {
            return Optional.empty();
        }
        List<String> operands = words.stream()
                .skip(2)
                .filter(word -> !word.startsWith("-") && !word.isEmpty())
                .toList();
        if (operands.stream().anyMatch(word -> isFile(word, expanded.folder()))
                || ((elsewhere || expanded.folder().contains(Word.UNKNOWN)) && isFileInSomeFolder(operands))) {
            return Optional.of(phrase("git checkout of a file discards uncommitted work"));
        }
        return operands.stream().anyMatch(word -> word.startsWith(Word.UNKNOWN))
                ? Optional.of(phrase("git checkout of a computed name discards uncommitted work if that is a file"))
                : Optional.empty();
    }

    /** No branch's name has a wildcard or starts with a colon. */
    private boolean isFile(String word, String folder) {
        return word.startsWith(":")
                || Expansion.isWild(word)
                || (!word.startsWith(Word.UNKNOWN)
                        && expansion.matches(word.replace(Word.UNKNOWN, "*"), folder).stream()
                                .anyMatch(path -> files.find(folder, path).exists()));
    }

    private boolean isFileInSomeFolder(List<String> operands) {
        List<String> found = new ArrayList<>();
        files.walk(files.places.root(), entry -> {
            String path = "/" + entry.path();
            // A folder with a plain name is too often a branch's namesake, as src/main is.
            operands.stream()
                    .filter(word -> (!entry.isFolder() || word.contains("/"))
                            && path.endsWith("/" + word.replaceAll("^\\./|/$", "")))
                    .forEach(found::add);
            return found.isEmpty() && !path.endsWith("/.git");
        });
        return !found.isEmpty();
    }
}
