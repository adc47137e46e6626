package dev.wick.config;

import dev.wick.os.Environment;
import dev.wick.protocol.Json;
import java.nio.file.Path;
import java.util.List;

/** What the user has decided about one workspace. It is kept outside it, where the project cannot supply it. */
public record ProjectRecord(Environment environment, Path workspace) {
    /** Whether the user has accepted exactly these files. */
    public boolean trusts(ProjectFiles files) throws ConfigException {
        return read().get("trusted").text().equals(files.fingerprint());
    }

    public void trust(ProjectFiles files) throws ConfigException {
        update(Json.object("trusted", files.fingerprint()));
    }

    public List<String> rememberedRules() throws ConfigException {
        return read().get("allow").items(Json::text);
    }

    public void setRememberedRules(List<String> rules) throws ConfigException {
        update(Json.object("allow", rules));
    }

    private Json read() throws ConfigException {
        return file().read().get("projects").get(workspace.toString());
    }

    private void update(Json changes) throws ConfigException {
        file().update(Json.object("projects", Json.object(workspace.toString(), changes)));
    }

    private SavedFile file() {
        return new SavedFile(environment.stateFolder().resolve("projects.json"));
    }
}
