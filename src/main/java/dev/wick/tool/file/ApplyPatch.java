package dev.wick.tool.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.os.file.Workspace;
import dev.wick.policy.rule.Places;
import dev.wick.protocol.ToolNames;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Changes files by a patch in the form that OpenAI's models are trained on. Any model may call it, but only they are told of it. */
public record ApplyPatch(Workspace workspace, String model) implements Tool {
    public static final String NAME = "apply_patch";

    /** The line that every patch starts with. */
    public static final String BEGIN = Patch.BEGIN;

    @Override
    public boolean isOffered() {
        return ToolNames.isOffered(NAME, model);
    }

    @Override
    public ToolSpec spec() {
        return new Schema().required("input", "string", "").describing(NAME, """
            Change files with a patch, all or nothing. Paths start at the workspace.
            *** Begin Patch
            *** Add File: PATH
            +line
            *** Delete File: PATH
            *** Update File: PATH
            *** Move to: NEW PATH (optional)
            @@ a line to find first (optional)
             kept line
            -old line
            +new line
            *** End Patch""");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        List<Patch.Section> sections = Patch.parse(arguments.text("input"));
        String folder = arguments.text("workdir", "");
        Map<String, Target> targets = new LinkedHashMap<>();
        List<Prepared.PlainCall> plainCalls = new ArrayList<>();
        for (Patch.Section section : sections) {
            for (String path :
                    section.moveTo().isEmpty() ? List.of(section.path()) : List.of(section.path(), section.moveTo())) {
                Target target = Target.meantBy(
                        workspace,
                        folder.isEmpty() ? path : Places.within(folder, path),
                        arguments.caller().hidden());
                targets.put(path, target);
                plainCalls.add(plainCall(section, target));
            }
        }
        return ChangeSet.prepare(List.copyOf(targets.values()), ChangeSet.Style.FILES, arguments.caller(), files -> {
                    for (Patch.Section section : sections) {
                        apply(section, targets, files, arguments.caller().cancellation());
                    }
                })
                .standingFor(plainCalls);
    }

    private static void apply(
            Patch.Section section, Map<String, Target> targets, ChangeSet files, Cancellation cancellation)
            throws ToolException, IOException {
        Target target = requireNonNull(targets.get(section.path()));
        switch (section.action()) {
            case ADD -> files.open(target).replaceWith(joined(section, Patch.Chunk::after));
            case DELETE -> files.existing(target).delete();
            case UPDATE -> {
                FileDraft draft = files.existing(target);
                ChunkSearch.apply(section.chunks(), draft, cancellation);
                Target destination = targets.getOrDefault(section.moveTo(), target);
                if (!destination.path().equals(target.path())) {
                    draft.moveTo(files.open(destination));
                }
            }
        }
    }

    /** Hooks that guard edits were written for these two tools. */
    private static Prepared.PlainCall plainCall(Patch.Section section, Target target) {
        Json file = Json.object("path", target.given());
        if (section.action() == Patch.Action.UPDATE) {
            return new Prepared.PlainCall(
                    "edit_file",
                    file.with(
                            "old_string",
                            joined(section, Patch.Chunk::before),
                            "new_string",
                            joined(section, Patch.Chunk::after)));
        }
        if (section.action() == Patch.Action.DELETE) {
            return new Prepared.PlainCall("edit_file", file.with("old_string", "", "new_string", "", "delete", true));
        }
        return new Prepared.PlainCall("write_file", file.with("content", joined(section, Patch.Chunk::after)));
    }

    private static String joined(Patch.Section section, Function<Patch.Chunk, List<String>> side) {
        return section.chunks().stream()
                .flatMap(chunk -> side.apply(chunk).stream())
                .map(line -> line + "\n")
                .collect(joining());
    }
}
