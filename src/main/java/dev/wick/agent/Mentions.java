package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.ToolRunner;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.PathMention;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Attachment;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import dev.wick.session.ImageWindow;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.ListDir;
import dev.wick.tool.file.ReadFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Attaches the files and folders that a message names. */
public record Mentions(Workspace workspace, Predicate<Path> hidden, EventBus bus) {
    private static final int MAX_ATTACHMENTS = 20;

    /** A word with a slash or a short extension. Others, such as an annotation or a user's name, are rarely meant as files. */
    private static final Pattern PATH_LIKE = Pattern.compile(
            "([^()]*/[^()]*?|[^()]*\\.[A-Za-z]\\w{0,3}|\\.\\w+)(?:[.,;:!?)\\]}'\"`]*|[\\u2000-\\uffff].*)");

    List<Attachment> attachments(String message) {
        Set<Path> paths = new LinkedHashSet<>();
        Set<String> missing = new LinkedHashSet<>();
        for (PathMention mention : PathMention.allIn(message)) {
            Optional<Path> path = mention.find(this::existing);
            path.ifPresent(paths::add);
            if (path.isEmpty()) {
                (mention.isQuoted() ? Optional.of(mention.word()) : asPath(mention.word())).ifPresent(missing::add);
            }
        }
        if (!missing.isEmpty()) {
            Phrase names = Phrase.list(missing.stream()
                    .limit(MAX_ATTACHMENTS)
                    .map(name -> "@" + name)
                    .toList());
            if (missing.size() > MAX_ATTACHMENTS) {
                names = phrase("{0} and more", names);
            }
            bus.publish(Event.warning(Phrase.count(
                    missing.size(),
                    "{1} was not attached, because there is no such file. Paths start at {2}.",
                    "{1} were not attached, because there is no such file. Paths start at {2}.",
                    names,
                    workspace.root())));
        }
        if (paths.size() > MAX_ATTACHMENTS) {
            bus.publish(Event.warning(phrase(
                    "Only the first {0} of {1} files were attached. The model can read the rest.",
                    MAX_ATTACHMENTS, paths.size())));
        }
        List<Attachment> attached = new ArrayList<>();
        paths.stream()
                .limit(MAX_ATTACHMENTS)
                .forEach(path ->
                        attach(path).filter(file -> fitsWith(attached, file)).ifPresent(attached::add));
        return List.copyOf(attached);
    }

    private static Optional<String> asPath(String word) {
        Matcher path = PATH_LIKE.matcher(word);
        return path.matches() ? Optional.of(path.group(1)) : Optional.empty();
    }

    private boolean fitsWith(List<Attachment> earlier, Attachment file) {
        boolean fits = ImageWindow.holds(Stream.concat(earlier.stream(), Stream.of(file))
                .flatMap(each -> each.images().stream())
                .toList());
        if (!fits) {
            bus.publish(Event.warning(phrase(
                    "{0} was not attached, because the images of one message may take {1} MB. The model can read it.",
                    file.name(), (ImageWindow.MAX_BYTES / 4 * 3) >> 20)));
        }
        return fits;
    }

    private Optional<Path> existing(String name) {
        try {
            Path real = workspace.resolve(name);
            Path spelled = workspace.root().resolve(name).normalize();
            Path path = hidden.test(spelled) ? spelled : real;
            return Files.exists(path) ? Optional.of(path) : Optional.empty();
        } catch (IOException notAPath) {
            return Optional.empty();
        }
    }

    private Optional<Attachment> attach(Path path) {
        String name = workspace.describe(path);
        if (!workspace.contains(path)) { // pasted text can hold a mention too, so a mention is no approval
            bus.publish(Event.warning(phrase(
                    "{0} is outside the workspace, so it was not attached. The model can ask to read it, and /add-dir or --add-dir adds its folder.",
                    name)));
            return Optional.empty();
        }
        if (hidden.test(path)) {
            bus.publish(Event.warning(phrase(
                    "{0} was not attached, because a Read rule covers it. /permissions lists the rules.", name)));
            return Optional.empty();
        }
        Tool reader = Files.isDirectory(path) ? new ListDir(workspace) : new ReadFile(workspace);
        try {
            Prepared read = reader.prepare(Arguments.parse(
                    reader.spec(), Json.object("path", path.toString()).toString()));
            Output output = read.body().run(Prepared.Context.detached(hidden));
            return Optional.of(new Attachment(name, output.text(), output.images(), output.seen()));
        } catch (ToolException | IOException e) {
            bus.publish(Event.warning(phrase(
                    "{0} was not attached. {1}", name, ToolRunner.failure(e).text())));
            return Optional.empty();
        }
    }
}
