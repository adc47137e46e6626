package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists one folder. */
public record ListDir(Workspace workspace) implements Tool {
    private static final int MAX_ENTRIES = 1000;

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "\".\" is the workspace")
                .describing("list_dir", "List a folder's entries, with the sizes of files in bytes. Folders end in /.");
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("list_dir", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path", "."));
        return new Prepared(
                target.name(),
                target.reading(),
                Preview.text(target.name()),
                context -> list(target, context.hidden()));
    }

    private static Output list(Target target, Predicate<Path> hidden) throws ToolException, IOException {
        target.requireUnmoved();
        target.requireExists(hidden);
        if (!Files.isDirectory(target.path())) {
            throw new ToolException(target.name() + " is not a folder. Use read_file.");
        }
        List<Path> entries;
        try (Stream<Path> listing = Files.list(target.path())) {
            entries = listing.filter(hidden.negate()).sorted().toList();
        }
        String text = entries.stream().limit(MAX_ENTRIES).map(ListDir::describe).collect(joining("\n"));
        if (entries.size() > MAX_ENTRIES) {
            text += "\n[" + (entries.size() - MAX_ENTRIES) + " more entries; narrow them down with a command]";
        }
        return Output.done(
                entries.isEmpty() ? "(empty folder)" : text, Phrase.count(entries.size(), "{0} item", "{0} items"));
    }

    private static String describe(Path entry) {
        String name = String.valueOf(entry.getFileName());
        try {
            if (Files.isSymbolicLink(entry)) {
                return name + " -> " + Files.readSymbolicLink(entry);
            }
            return Files.isDirectory(entry) ? name + "/" : name + "  " + Files.size(entry);
        } catch (IOException vanished) {
            return name;
        }
    }
}
