package dev.wick.tool.file;

import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.AbstractCollection;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;

/** Replaces exact text in a file. */
public record EditFile(Workspace workspace) implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "")
                .required("old_string", "string", "Exact text, without line numbers")
                .required("new_string", "string", "")
                .optional("replace_all", "boolean", "Replace every occurrence")
                .describing(
                        "edit_file",
                        "Replace text in a file that you have read. old_string must occur exactly once, indentation included: add nearby lines until it does. The file's encoding and line ends are kept.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        String old = arguments.text("old_string").replace("\r\n", "\n");
        String replacement = arguments.text("new_string").replace("\r\n", "\n");
        boolean all = arguments.flag("replace_all");
        if (old.isEmpty()) {
            throw new ToolException(
                    "old_string is empty. To insert text, repeat a nearby line in both strings; to create a file, use write_file.");
        }
        if (old.equals(replacement)) {
            throw new ToolException("old_string and new_string are the same, so there is nothing to change.");
        }
        return FileChange.prepare(target, arguments.caller(), (file, firstUnseenLine) -> {
            target.requireExists();
            // Overlapping occurrences make a single replacement ambiguous too.
            BitSet starts = occurrences(file.text(), old, all ? old.length() : 1);
            if (starts.isEmpty()) {
                throw new ToolException(
                        "old_string is not in " + target.name() + ". " + MatchHints.forAbsent(file.text(), old));
            }
            if (starts.cardinality() > 1 && !all) {
                throw new ToolException(MatchHints.forAmbiguous(file.text(), starts));
            }
            return replacements(starts, old.length(), replacement);
        });
    }

    private static BitSet occurrences(String text, String wanted, int step) {
        BitSet starts = new BitSet();
        for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + step)) {
            starts.set(at);
        }
        return starts;
    }

    /** There may be millions, so each is made only when it is needed. */
    private static Collection<TextFile.Change> replacements(BitSet starts, int length, String replacement) {
        return new AbstractCollection<>() {
            @Override
            public Iterator<TextFile.Change> iterator() {
                return starts.stream()
                        .mapToObj(start -> new TextFile.Change(start, start + length, replacement))
                        .iterator();
            }

            @Override
            public int size() {
                return starts.cardinality();
            }
        };
    }
}
