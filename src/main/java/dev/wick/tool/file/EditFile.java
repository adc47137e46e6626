package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Replaces text in a file. */
public record EditFile(Workspace workspace) implements Tool {
    private static final int MAX_EDITS = 200;

    private record Edit(String old, String replacement, boolean all) {}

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
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        Json given = arguments.all();
        Json firstPath = given.get("edits").first().get("path");
        if (!arguments.has("path") && firstPath.isText()) {
            return Optional.of(new Correction("edit_file", given.with("path", firstPath), ""));
        }
        // Other agents create a file with an empty old_string.
        if (given.get("old_string").equals(Json.of(""))
                && !given.get("new_string").text().isEmpty()
                && !arguments.has("edits")) {
            Target target = Target.meantBy(
                    workspace, arguments.text("path"), arguments.caller().hidden());
            if (Files.notExists(target.path())) {
                return Optional.of(new Correction(
                        "write_file", Json.object("path", target.given(), "content", given.get("new_string")), ""));
            }
        }
        return Target.correctLookAlike("edit_file", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.meantBy(
                workspace, arguments.text("path"), arguments.caller().hidden());
        List<Edit> edits = editsIn(arguments);
        Prepared prepared = ChangeSet.prepare(List.of(target), ChangeSet.Style.LINES, arguments.caller(), files -> {
            FileDraft draft = files.existing(target);
            for (int i = 0; i < edits.size(); i++) {
                try {
                    apply(edits.get(i), draft);
                } catch (ToolException e) {
                    throw edits.size() == 1
                            ? e
                            : new ToolException(
                                    "No edit was made, because number " + (i + 1) + " failed: " + e.getMessage());
                }
            }
        });
        if (!arguments.has("edits")) {
            return prepared;
        }
        Json plain = arguments
                .all()
                .with(
                        "old_string", edits.stream().map(Edit::old).collect(joining("\n")),
                        "new_string", edits.stream().map(Edit::replacement).collect(joining("\n")));
        return prepared.standingFor(List.of(new Prepared.PlainCall("edit_file", plain)));
    }

    /** Other agents take a list of edits, each made on the result of the one before. */
    private static List<Edit> editsIn(Arguments arguments) throws ToolException {
        List<Json> items = arguments.all().get("edits").items();
        if (items.isEmpty()) {
            return List.of(editIn(arguments));
        }
        if (items.size() > MAX_EDITS || !arguments.text("old_string", "").isEmpty()) {
            throw arguments.wrong(
                    "edits", "at most " + MAX_EDITS + " of {old_string, new_string}, with no old_string beside it");
        }
        List<Edit> edits = new ArrayList<>();
        for (Json item : items) {
            if (!item.get("path")
                    .or(arguments.all().get("path"))
                    .equals(arguments.all().get("path"))) {
                throw new ToolException("All edits of one call must be to one file. Send one call for each file.");
            }
            edits.add(editIn(arguments.item(
                    Json.object("replace_all", arguments.flag("replace_all")).overlaidBy(item))));
        }
        return edits;
    }

    private static Edit editIn(Arguments arguments) throws ToolException {
        String old = arguments.text("old_string").replace("\r\n", "\n");
        String replacement = arguments.text("new_string").replace("\r\n", "\n");
        if (old.isEmpty()) {
            throw new ToolException(
                    "old_string is empty. To insert text, repeat a nearby line in both strings; to create a file, use write_file.");
        }
        if (old.equals(replacement)) {
            throw new ToolException("old_string and new_string are the same, so there is nothing to change.");
        }
        return new Edit(old, replacement, arguments.flag("replace_all"));
    }

    private static void apply(Edit edit, FileDraft draft) throws ToolException {
        String text = draft.text();
        // Overlapping occurrences make a single replacement ambiguous too.
        BitSet starts = Occurrences.of(text, edit.old(), !edit.all());
        if (starts.cardinality() > 1 && !edit.all()) {
            throw new ToolException(MatchHints.forAmbiguous(text, starts));
        }
        if (!starts.isEmpty()) {
            draft.apply(replacements(starts, edit.old().length(), edit.replacement()));
            return;
        }
        LooseMatch loose = new LooseMatch(text, edit.old());
        if (loose.starts().cardinality() != 1) {
            String others = loose.starts().isEmpty()
                    ? ""
                    : "It matches only with other white space, in "
                            + loose.starts().cardinality() + " places, so nothing was changed. ";
            throw new ToolException("old_string is not in " + draft.target().name() + ". " + others
                    + MatchHints.forAbsent(text, edit.old()));
        }
        draft.apply(loose.changesTo(edit.replacement()));
        draft.note("old_string differed from the file in white space; the file's own indentation was kept.");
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
