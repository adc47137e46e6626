package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the user has decided about one workspace. It is kept outside it, where the project cannot supply it. */
public record ProjectRecord(Environment environment, Path workspace) {
    /** Whether the user has accepted exactly these files. */
    public boolean trusts(ProjectFiles files) throws ConfigException {
        return thisProjectIn(file().read()).get("trusted").text().equals(files.fingerprint());
    }

    boolean trustsClaudeSettings(ProjectFiles files) throws ConfigException {
        return thisProjectIn(file().read()).get("trustedClaude").text().equals(files.claudeFingerprint());
    }

    public void trust(ProjectFiles files) throws ConfigException {
        file().update(forThisProject(
                Json.object("trusted", files.fingerprint(), "trustedClaude", files.claudeFingerprint())));
    }

    public List<String> rememberedRules() throws ConfigException {
        return rulesIn(file().read());
    }

    /** Changes the rules as they are stored now, since another wick may have changed them. Returns the result. */
    public List<String> changeRememberedRules(UnaryOperator<List<String>> change) throws ConfigException {
        return rulesIn(file().change(
                        all -> all.overlaidBy(forThisProject(Json.object("allow", change.apply(rulesIn(all)))))));
    }

    private List<String> rulesIn(Json all) {
        return thisProjectIn(all).get("allow").items(Json::text);
    }

    private Json thisProjectIn(Json all) {
        return all.get("projects").get(workspace.toString());
    }

    private Json forThisProject(Json changes) {
        return Json.object("projects", Json.object(workspace.toString(), changes));
    }

    private SavedFile file() {
        return new SavedFile(environment.stateFolder().resolve("projects.json"));
    }
}
