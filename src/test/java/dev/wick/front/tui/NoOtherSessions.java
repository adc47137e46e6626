package dev.wick.front.tui;

import dev.wick.base.Phrase;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** For a screen that has only the session that it shows. */
final class NoOtherSessions implements Sessions {
    @Override
    public List<Summary> list() {
        return List.of();
    }

    @Override
    public List<Summary> everywhere() {
        return List.of();
    }

    @Override
    public Optional<Path> folderOf(String id) {
        return Optional.empty();
    }

    @Override
    public Sessions in(Path folder) {
        return this;
    }

    @Override
    public Port create() throws Unavailable {
        throw new Unavailable(Phrase.plain("This screen has only one session."));
    }

    @Override
    public Port create(Kept kept) throws Unavailable {
        return create();
    }

    @Override
    public Port resume(String id, boolean overrides) throws Unavailable {
        return create();
    }

    @Override
    public Port fork(String id) throws Unavailable {
        return create();
    }

    @Override
    public Port createTask(Kept kept, String text) throws Unavailable {
        return create();
    }
}
