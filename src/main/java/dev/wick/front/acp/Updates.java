package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Hunk;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.Export;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.text.Sanitizer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The protocol's form of what happens in a session. */
record Updates(Path folder) {
    private static final Json KINDS = Resources.json("acp.json").get("kinds");

    static Json chunk(String kind, String text) {
        return Json.object("sessionUpdate", kind + "_chunk", "content", text(text));
    }

    /** The fields that describe a call, without its id and status. */
    Json call(String name, String subject, Preview preview) {
        String kind = KINDS.get(name).text("other");
        List<Json> locations = new ArrayList<>();
        if (preview instanceof Preview.Diff diff) {
            boolean removes = !diff.files().isEmpty()
                    && diff.files().stream().allMatch(file -> file.action() == Preview.Action.REMOVE);
            kind = removes ? "delete" : "edit";
            diff.files()
                    .forEach(file -> locations.add(Json.object(
                            "path",
                            absolute(file.path()),
                            "line",
                            file.hunks().isEmpty()
                                    ? null
                                    : Math.max(1, file.hunks().get(0).newStart()))));
        } else if (preview instanceof Preview.Command) {
            kind = "execute";
        } else if (kind.equals("read") && !subject.isEmpty()) {
            locations.add(Json.object("path", absolute(subject)));
        }
        String title =
                Sanitizer.escaped(preview instanceof Preview.Command ? preview.text() : (name + " " + subject).strip());
        return Json.object(
                "title", oneLine(title), "kind", kind, "locations", locations, "content", content(preview, ""));
    }

    /** The protocol asks only about calls, so a question that is about none gets one of its own. */
    Json standingFor(Question question) {
        Json call = call(tr(question.title()), "", question.preview()).with("toolCallId", question.id());
        return question.kind() == Question.Kind.PROPOSAL ? call.with("kind", "switch_mode") : call;
    }

    /** A client may cut a title at its first line end, or fail on one. */
    static String oneLine(String text) {
        return text.strip().replace("\n", " ⏎ ");
    }

    /** The first item holds all that the user must see, with {@code danger}, which may be "". Each file also has a diff of its own. */
    List<Json> content(Preview preview, String danger) {
        if (!(preview instanceof Preview.Diff diff) || diff.files().isEmpty()) {
            String shown = Sanitizer.escaped(preview.text(UserLanguage.current()));
            return shown.isEmpty() && danger.isEmpty() ? List.of() : List.of(words(danger + Export.fenced("", shown)));
        }
        List<Json> items = new ArrayList<>();
        List<String> all =
                new ArrayList<>(remarks(Stream.concat(Stream.of(Phrase.plain(danger)), diff.warnings().stream())));
        for (Preview.File file : diff.files()) {
            List<String> lines = new ArrayList<>();
            for (Hunk hunk : file.hunks()) {
                if (!lines.isEmpty()) {
                    lines.add(" " + hunk.header().strip());
                }
                lines.addAll(hunk.lines());
            }
            items.add(diffOf(file.path(), lines));
            all.addAll(remarks(Stream.of(file.heading())));
            all.addAll(lines);
            all.addAll(remarks(Stream.of(file.warning(), file.note())));
        }
        all.addAll(remarks(diff.notes().stream()));
        Json whole = diffOf(diff.files().get(0).path(), all);
        if (!items.equals(List.of(whole))) {
            items.add(0, whole);
        }
        return items;
    }

    /** As added lines, since a client may fold those that stay. */
    private static List<String> remarks(Stream<Phrase> remarks) {
        return remarks.map(UserLanguage::tr)
                .filter(text -> !text.isEmpty())
                .map(text -> "+[wick] " + text)
                .toList();
    }

    private Json diffOf(String path, List<String> lines) {
        String old = side(lines, '-');
        return Json.object("type", "diff", "path", absolute(path), "newText", side(lines, '+'))
                .withNullable("oldText", Json.of(old.isEmpty() ? null : old));
    }

    static Json words(String text) {
        return Json.object("type", "content", "content", text(text));
    }

    static Json plan(Preview.Checklist list) {
        return Json.object(
                "sessionUpdate",
                "plan",
                "entries",
                Json.array(
                        list.items(),
                        item -> Json.object(
                                "content",
                                item.text(),
                                "priority",
                                "medium",
                                "status",
                                item.status() == Preview.Status.DONE ? "completed" : item.status())));
    }

    static Json usage(SessionState state) {
        Double dollars = state.usage().dollars();
        return Json.object(
                "sessionUpdate",
                "usage_update",
                "used",
                state.contextTokens(),
                "size",
                state.model().contextWindow(),
                "cost",
                dollars == null ? null : Json.object("amount", dollars, "currency", "USD"));
    }

    private static Json text(String text) {
        return Json.object("type", "text", "text", text);
    }

    private static String side(List<String> lines, char sign) {
        return lines.stream()
                .filter(line -> line.startsWith(" ") || line.startsWith(String.valueOf(sign)))
                .map(line -> Sanitizer.escaped(line.substring(1)) + "\n")
                .collect(Collectors.joining());
    }

    private String absolute(String path) {
        return folder.resolve(path.replace("\0", "")).normalize().toString();
    }
}
