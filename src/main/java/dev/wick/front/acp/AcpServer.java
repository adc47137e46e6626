package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.base.LineReader;
import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import dev.wick.config.ConfigException;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Answers one client, which may have several sessions. It uses none of the client's files or terminals, so wick's rules, sandbox and undo hold. */
@Untranslated // its errors are about a client's use of the protocol
public final class AcpServer {
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    /** Opens and lists sessions in the folders that the client names. */
    public interface Folders {
        Port open(Opening opening) throws Sessions.Unavailable;

        /** Whether the folder has a stored session with just this id. */
        boolean has(Path folder, String id) throws Sessions.Unavailable;

        List<Sessions.Summary> list(Optional<Path> folder) throws Sessions.Unavailable;
    }

    /**
     * What the client asks for when it opens a session.
     *
     * @param id "" for a new session
     * @param servers MCP servers, in the form of wick's settings
     */
    public record Opening(Path folder, List<Path> addedFolders, String id, Json servers) {}

    private final Wire wire;
    private final Folders folders;
    private final String version;
    private final Map<String, AcpSession> sessions = new ConcurrentHashMap<>();

    /** The last work for each session. A session's messages are handled in order, and never on the thread that reads the client. */
    private final Map<Object, CompletableFuture<Void>> queues = new HashMap<>();

    public AcpServer(PrintStream out, Folders folders, String version) {
        this.wire = new Wire(out);
        this.folders = folders;
        this.version = version;
    }

    /** Returns when the client closes its end. */
    public void serve(InputStream in) throws IOException {
        LineReader lines = new LineReader(in, MAX_MESSAGE_BYTES);
        while (true) {
            try {
                String line = lines.next();
                if (line == null) {
                    queues.values().forEach(CompletableFuture::join);
                    sessions.values().forEach(AcpSession::close);
                    return;
                }
                if (!line.isBlank()) {
                    receive(Json.parse(line));
                }
            } catch (LineReader.TooLong e) {
                wire.fail(
                        Json.ABSENT,
                        Wire.INVALID_REQUEST,
                        "A message may have at most " + (MAX_MESSAGE_BYTES >> 20) + " MB.");
            } catch (JsonException e) {
                wire.fail(Json.ABSENT, Wire.PARSE_ERROR, "That line is not JSON: " + e.getMessage());
            }
        }
    }

    private void receive(Json message) {
        Json id = message.get("id");
        String method = message.get("method").text();
        boolean isReply =
                message.fields().containsKey("result") || message.get("error").isPresent();
        if (id.isPresent() && !id.isText() && !id.toString().matches("-?\\d+")) {
            wire.fail(Json.ABSENT, Wire.INVALID_REQUEST, "An id must be a text or a whole number.");
        } else if (method.isEmpty() && isReply) {
            wire.replied(message);
        } else if (method.isEmpty()) {
            wire.fail(id, Wire.INVALID_REQUEST, "A request needs a method.");
        } else if (!id.isPresent()) {
            notice(method, message.get("params"));
        } else {
            Json session = message.get("params").get("sessionId");
            enqueue(
                    session.isText() ? session.text() : new Object(),
                    () -> answerOrFail(id, method, message.get("params")));
        }
    }

    private void enqueue(Object session, Runnable work) {
        queues.values().removeIf(CompletableFuture::isDone);
        CompletableFuture<Void> earlier = queues.getOrDefault(session, CompletableFuture.completedFuture(null));
        queues.put(session, earlier.thenRunAsync(work, job -> Threads.start("acp request", job)));
    }

    private void answerOrFail(Json id, String method, Json params) {
        try {
            answer(id, method, params);
        } catch (Wire.Refusal e) {
            wire.fail(id, e.code, String.valueOf(e.getMessage()));
        } catch (Sessions.Unavailable e) {
            wire.fail(
                    id,
                    e.getCause() instanceof ConfigException.NoKey ? Wire.NEEDS_KEY : Wire.FAILED,
                    tr(e.explanation()));
        } catch (RuntimeException bug) {
            Threads.report(bug);
            wire.fail(id, Wire.FAILED, tr("The request failed because of a bug in wick."));
        }
    }

    /** The protocol says to ignore a notification that is not known. */
    private void notice(String method, Json params) {
        sessions.forEach((id, session) -> {
            if (method.equals("session/cancel")
                    && id.equals(params.get("sessionId").text())) {
                session.cancelCommand();
                enqueue(id, session::cancel);
            } else if (method.equals("$/cancel_request")) {
                enqueue(id, () -> session.cancel(params.get("requestId")));
            }
        });
    }

    private Json greeting(Json params) {
        Json table = Resources.json("acp.json");
        boolean hasTerminal =
                params.get("clientCapabilities").get("auth").get("terminal").asBoolean(false);
        return table.get("initialize")
                .with(
                        "agentInfo",
                        Json.object("name", "wick", "version", version),
                        "authMethods",
                        hasTerminal ? List.of(table.get("setup")) : List.of());
    }

    private void answer(Json id, String method, Json params) throws Wire.Refusal, Sessions.Unavailable {
        switch (method) {
            case "initialize" -> wire.reply(id, greeting(params));
            case "authenticate" ->
                wire.reply(id, Json.object()); // some bridges always send it, and wick has its keys already
            case "session/new" -> open(id, params, "", false);
            case "session/load", "session/resume" -> open(id, params, idIn(params), method.equals("session/load"));
            case "session/list" -> wire.reply(id, list(params));
            case "session/prompt" -> sessionOf(params).prompt(id, Prompts.read(params.get("prompt")));
            case "session/set_mode" -> {
                sessionOf(params).setOption("mode", params.get("modeId").text());
                wire.reply(id, Json.object());
            }
            case "session/set_config_option" ->
                wire.reply(
                        id,
                        Json.object(
                                "configOptions",
                                sessionOf(params)
                                        .setOption(
                                                params.get("configId").text(),
                                                params.get("value").text())));
            case "session/close" -> {
                sessionOf(params).close();
                sessions.remove(idIn(params));
                wire.reply(id, Json.object());
            }
            default -> throw new Wire.Refusal(Wire.NO_SUCH_METHOD, "wick has no method " + method + ".");
        }
    }

    private void open(Json id, Json params, String stored, boolean replays) throws Wire.Refusal, Sessions.Unavailable {
        Path folder = folderAt(params.get("cwd"));
        List<Path> added = new ArrayList<>();
        for (Json path : params.get("additionalDirectories").items()) {
            added.add(folderAt(path));
        }
        if (params.get("systemPrompt").isPresent()) {
            throw new Wire.Refusal(
                    Wire.INVALID_PARAMS, "wick takes no systemPrompt. Put the text in AGENTS.md instead.");
        }
        Opening opening = new Opening(folder, added, stored, serversIn(params));
        if (!stored.isEmpty() && !folders.has(folder, stored)) {
            throw new Wire.Refusal(
                    Wire.NOT_FOUND,
                    tr("This folder has no such session. A session is stored from its first message on."));
        }
        Optional.ofNullable(sessions.remove(stored)).ifPresent(AcpSession::close);
        Port port = folders.open(opening);
        AcpSession session = new AcpSession(port, folder, wire);
        sessions.put(port.sessionId(), session);
        // The schema has no id in the reply to a load, but cc-connect takes one without it for a failure.
        wire.reply(id, session.arrive(replays).with("sessionId", port.sessionId()));
        session.start();
    }

    private Json list(Json params) throws Wire.Refusal, Sessions.Unavailable {
        if (params.get("cursor").isPresent()) {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, "wick lists sessions on one page. Leave out the cursor.");
        }
        Optional<Path> folder =
                params.get("cwd").isPresent() ? Optional.of(folderAt(params.get("cwd"))) : Optional.empty();
        return Json.object(
                "sessions",
                Json.array(
                        folders.list(folder),
                        session -> Json.object(
                                "sessionId", session.id(),
                                "cwd", session.folder().toString(),
                                "title", tr(session.title()),
                                "updatedAt",
                                        Instant.ofEpochMilli(session.modified()).toString())));
    }

    private AcpSession sessionOf(Json params) throws Wire.Refusal {
        AcpSession session = sessions.get(idIn(params));
        if (session == null) {
            throw new Wire.Refusal(Wire.NOT_FOUND, "That session is not open. Load or resume it first.");
        }
        return session;
    }

    private static String idIn(Json params) throws Wire.Refusal {
        if (params.get("sessionId").text().isEmpty()) {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, "The request needs a sessionId.");
        }
        return params.get("sessionId").text();
    }

    private static Path folderAt(Json path) throws Wire.Refusal {
        File folder = new File(path.text());
        if (!folder.isAbsolute() || !folder.isDirectory()) {
            throw new Wire.Refusal(
                    Wire.INVALID_PARAMS,
                    tr("There is no folder {0}. Give the absolute path of one that exists.", path));
        }
        return folder.toPath();
    }

    /** The protocol has lists of pairs where wick's settings have objects. */
    private static Json serversIn(Json params) throws Wire.Refusal {
        Json servers = Json.object();
        for (Json server : params.get("mcpServers").items()) {
            if (server.get("name").text().isBlank()) {
                throw new Wire.Refusal(Wire.INVALID_PARAMS, "An entry of mcpServers has no name. Give it one.");
            }
            Json entry = server.with(
                    "name",
                    null,
                    "_meta",
                    null,
                    "env",
                    pairs(server.get("env")),
                    "headers",
                    pairs(server.get("headers")));
            servers = servers.with(server.get("name").text(), entry);
        }
        return servers;
    }

    private static Json pairs(Json list) {
        Json object = Json.ABSENT;
        for (Json pair : list.items()) {
            object = object.with(pair.get("name").text(), pair.get("value").text());
        }
        return object;
    }
}
