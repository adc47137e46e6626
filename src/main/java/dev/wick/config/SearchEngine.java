package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.os.Environment;
import java.util.Map;
import java.util.Optional;

/**
 * The service that web_search uses.
 *
 * @param form its entry in search.json
 * @param apiBase "" if it follows the address of a model backend
 * @param key "" if it works without one
 */
public record SearchEngine(String name, Json form, String apiBase, String key) {
    private static final String DEFAULT = "deepseek";

    /** Whether a session on this backend may use it. Unless the user has chosen a service, no other vendor gets the queries. */
    public static boolean serves(Settings settings, String backend) {
        return settings.values().get("search").get("engine").isPresent() || backend.equals(DEFAULT);
    }

    /** Empty if there is none to use. It fails only for one that the user has chosen. */
    public static Optional<SearchEngine> chosen(Settings settings, Backends backends, Environment environment)
            throws ConfigException {
        Json setting = settings.values().get("search");
        String name = setting.get("engine").text(DEFAULT);
        if (name.equals("off") || (!setting.isPresent() && backends.key(DEFAULT).isEmpty())) {
            return Optional.empty();
        }
        if (!setting.get("engine").isPresent() && !setting.fields().isEmpty()) {
            throw new ConfigException(phrase("\"search\" has no \"engine\". Name the service there."));
        }
        Json form = Resources.json("search.json").get(name);
        String backend = form.get("backend").text();
        String variable = keyVariable(settings);
        String key = variable.isEmpty()
                ? backends.key(backend).map(ApiKey::value).orElse("")
                : environment.get(variable).orElse("");
        boolean needsKey =
                form.get("keyHeader").isPresent() && !form.get("withoutKey").isPresent();
        if (key.isEmpty() ? needsKey : !ApiKey.isWellFormed(key)) {
            throw new ConfigException(
                    variable.isEmpty()
                            ? phrase(
                                    "There is no usable key for {0}. Run wick --setup, or set \"search.apiKeyEnv\".",
                                    name)
                            : phrase("There is no usable key for {0}. Set {1}.", name, variable));
        }
        String address = setting.get("apiBase").or(form.get("apiBase")).text();
        if (address.isEmpty() && backend.isEmpty()) {
            throw new ConfigException(phrase("{0} has no address. Set \"search.apiBase\" in config.json.", name));
        }
        if (!address.isEmpty()) {
            ApiBase base = ApiBase.parse(address);
            address = base.origin() + base.path();
        }
        return Optional.of(new SearchEngine(name, form, address, key));
    }

    /** The variable that holds the chosen service's own key, or "". */
    static String keyVariable(Settings settings) {
        Json setting = settings.values().get("search");
        if (!setting.isPresent()) {
            return "";
        }
        return setting.get("apiKeyEnv")
                .or(Resources.json("search.json")
                        .get(setting.get("engine").text())
                        .get("apiKeyEnv"))
                .text();
    }

    /**
     * A backend's key may be a relay's, so it goes only to the address that the model's requests go to.
     *
     * @param addresses those that the session has used, by backend
     */
    public String url(Backends backends, Map<String, String> addresses) throws ConfigException {
        String backend = form.get("backend").text();
        String base = apiBase.isEmpty()
                ? backends.resolve(backend, addresses.getOrDefault(backend, ""))
                        .apiBase()
                        .replaceFirst("/(anthropic|beta)(/v1)?$", "")
                : apiBase;
        String path = form.get("path").text();
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (base.endsWith(path.substring(0, end))) { // the address may hold the start of the path already
                return base + path.substring(end);
            }
        }
        return base + path;
    }

    @Override
    public String toString() {
        return name;
    }
}
