package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The built-in and configured backends, with their addresses and keys. */
public final class Backends {
    private static final List<String> FOUND_BY_ENVIRONMENT = List.of("anthropic", "deepseek", "openai");

    private final Json presets = Resources.json("backends.json");
    private final Json table;
    private final Json savedKeys;
    private final Settings settings;
    private final Environment environment;
    private final Secrets secrets;

    public Backends(Settings settings, Environment environment) throws ConfigException {
        this(settings, environment, SavedFile.credentials(environment).read().get("keys"));
        secrets.add(
                "wechat-token",
                SavedFile.weChat(environment).read().get("token").text());
    }

    private Backends(Settings settings, Environment environment, Json savedKeys) {
        Json configured = settings.values().get("backends");
        Json inherited = Json.object();
        for (String name : configured.fields().keySet()) {
            if (!standInFor(name).isEmpty()
                    && environment.has(presets.get(name).get("apiBaseEnv").text())) {
                inherited = inherited.with(
                        standInFor(name),
                        configured.get(name).with("apiBase", null, "apiKeyEnv", null, "headers", null));
            }
        }
        this.table = presets.overlaidBy(inherited).overlaidBy(configured);
        this.savedKeys = savedKeys;
        this.settings = settings;
        this.environment = environment;
        this.secrets = findSecrets();
    }

    /** As if this key had been saved, and no other were exported. */
    public Backends withOnlyKey(String name, String key) {
        return new Backends(settings, environment.without(keyVariables()), Json.object(name, key));
    }

    public Set<String> names() {
        return table.fields().keySet();
    }

    /** The variables that may hold keys, which commands must not inherit. */
    public List<String> keyVariables() {
        return Stream.concat(
                        Stream.of(
                                presets.get("anthropic").get("tokenEnv").text(),
                                presets.get("anthropic").get("headersEnv").text(),
                                "TELEGRAM_BOT_TOKEN",
                                SearchEngine.keyVariable(settings)),
                        names().stream().map(this::keyVariable))
                .toList();
    }

    /** Always the same one, so that what is added to it is masked everywhere. */
    public Secrets secrets() {
        return secrets;
    }

    private Secrets findSecrets() {
        Map<String, String> values = new LinkedHashMap<>();
        keyVariables().forEach(name -> environment.get(name).ifPresent(value -> values.put(name, value)));
        savedKeys
                .fields()
                .forEach((name, value) -> values.put(name + "-key", value.text().strip()));
        Secrets found = new Secrets(values);
        found.addVariables(settings.forCommands(environment).variables());
        return found;
    }

    /** The backend to use when no flag names one; empty on a first run. {@code apiBase} is the flag's value, or "". */
    public Optional<String> defaultName(String apiBase) throws ConfigException {
        if (!apiBase.isEmpty()) {
            return Optional.of(nameAt(ApiBase.parse(apiBase)));
        }
        if (!settings.text("backend").isEmpty()) {
            return Optional.of(settings.text("backend"));
        }
        return FOUND_BY_ENVIRONMENT.stream()
                .filter(name -> key(name).isPresent())
                .findFirst()
                .or(() -> FOUND_BY_ENVIRONMENT.stream()
                        .filter(name -> addressFromEnvironment(name).isPresent())
                        .findFirst());
    }

    /** The backend for an address that is given alone. It has a key only if that is its own address. */
    private String nameAt(ApiBase address) throws ConfigException {
        String chosen = settings.text("backend");
        Json entry = table.get(chosen);
        if (entry.isPresent()
                && keyVariable(chosen).isEmpty()
                && key(chosen).isEmpty()
                && !entry.get("headers").isPresent()) {
            return chosen;
        }
        for (String name : Stream.concat(Stream.of(chosen), names().stream()).toList()) {
            boolean isOwn = address.isAt(table.get(name).get("apiBase").text())
                    || (hasExportedKey(name)
                            && address.isAt(addressFromEnvironment(name).orElse("")));
            if (isOwn && (name.equals(chosen) || key(name).isPresent())) {
                return name;
            }
        }
        return standInFor(address.path().isEmpty() ? "anthropic" : "openai");
    }

    /** The backend without a key that takes this one's place at a stranger's address, or "". */
    public String standInFor(String name) {
        return presets.get(name).get("withoutKey").text();
    }

    /**
     * {@code apiBase} replaces the backend's address unless it is "", and then gets its key. An address from the
     * environment gets only a key that was exported with it, since it may have been meant for another program.
     */
    public Backend resolve(String name, String apiBase) throws ConfigException {
        Json entry = table.get(name);
        if (!entry.isPresent()) {
            throw new ConfigException(phrase(
                    "There is no backend \"{0}\". {1}\nBackends: {2}.",
                    name, Spelling.suggest(name, names()), Phrase.list(names())));
        }
        String address = apiBase.isEmpty() ? configuredAddress(name) : apiBase;
        if (address.isEmpty()) {
            throw new ConfigException(
                    phrase("The backend \"{0}\" has no address. Give it an \"apiBase\" in config.json.", name));
        }
        ApiBase base = ApiBase.parse(address);
        boolean atVendor = base.isAt(presets.get(name).get("apiBase").text());
        boolean isExported = apiBase.isEmpty() && addressFromEnvironment(name).isPresent();
        if (isExported
                && !atVendor
                && !hasExportedKey(name)
                && !standInFor(name).isEmpty()
                && !base.isAt(entry.get("apiBase").text())) {
            return resolve(standInFor(name), "");
        }
        Optional<ApiKey> key = atVendor ? vendorsKey(name) : key(name);
        if (key.isEmpty() && atVendor && !keyVariable(name).isEmpty()) {
            throw new ConfigException.NoKey(
                    phrase("There is no API key for {0}. Set {1}, or run wick --setup.", name, keyVariable(name)));
        }
        if (key.isPresent() && !ApiKey.isWellFormed(key.get().value())) {
            throw new ConfigException(phrase(
                    "The key in {0} holds a space or a character outside ASCII. Copy it again.",
                    key.get().source()));
        }
        Backend.Protocol protocol = entry.get("protocol").asEnum(Backend.Protocol.OPENAI);
        if (protocol == Backend.Protocol.OPENAI && base.origin().equals("https://api.openai.com")) {
            protocol = Backend.Protocol.RESPONSES; // its current models cannot call tools through Chat Completions
        }
        // Another address under OpenAI's name is a compatible server, and one that needs no key is a local one.
        boolean servesVendorModels =
                atVendor || (key.isPresent() && !keyVariable(name).equals(keyVariable("openai")));
        boolean isPreset = entry.get("model").equals(presets.get(name).get("model"));
        String model = settings.values()
                .get("backends")
                .get(name)
                .get("model")
                .text(servesVendorModels || !isPreset ? entry.get("model").text() : "");
        boolean isUsual = apiBase.isEmpty()
                && !settings.values().get("backends").get(name).get("apiBase").isPresent();
        return new Backend(
                name,
                protocol,
                entry.get("dialect").asEnum(Backend.Dialect.STANDARD),
                base.under(protocol),
                isUsual ? entry.get("otherApiBase").text() : "",
                headers(name, base),
                key,
                keyVariable(name),
                model,
                presets.get(name).get("sells").text(),
                presets.get(name).get("inYuan").asBoolean(false));
    }

    /** Whether {@code backend} is one that --api-base alone may pick, and is at its vendor's own address. */
    public boolean isDefaultVendor(Backend backend) {
        String usual = presets.get(backend.name()).get("apiBase").text();
        return FOUND_BY_ENVIRONMENT.contains(backend.name())
                && backend.apiBase().startsWith(usual);
    }

    /** The vendor's fitting model for a role, or "" if the backend has none or serves other models than the vendor's. */
    public String modelForRole(Backend backend, String role) {
        Json preset = presets.get(backend.name());
        return backend.defaultModel().equals(preset.get("model").text())
                        || preset.get("apiBase").text().startsWith(backend.apiBase())
                ? preset.get("roles").get(role).text()
                : "";
    }

    /** The address that {@code backend} has when no flag or session gives it one, or "". */
    public String usualAddress(Backend backend) throws ConfigException {
        String address = configuredAddress(backend.name());
        return address.isEmpty() ? "" : ApiBase.parse(address).under(backend.protocol());
    }

    /** Makes later runs start with this backend, address and model. Returns what to tell the user. */
    public Phrase saveAsDefault(Backend backend, String model, Path workspace) throws ConfigException {
        String name = backend.name();
        Json entry = Json.object("model", model);
        boolean hasMoved = !backend.apiBase().equals(usualAddress(backend));
        if (hasMoved) {
            entry = entry.with("apiBase", backend.apiBase());
        }
        SavedFile.choices(environment).update(Json.object("backend", name, "backends", Json.object(name, entry)));

        Settings now = Settings.load(environment, workspace, false);
        Backends later = new Backends(now, environment);
        String laterModel =
                now.text("model").isEmpty() ? later.table.get(name).get("model").text() : now.text("model");
        Phrase saved = hasMoved
                ? phrase("{0} at {1}", name + ":" + model, backend.apiBase())
                : Phrase.plain(name + ":" + model);
        if (!now.text("backend").equals(name) || !laterModel.equals(model)) {
            return phrase(
                    "Saved {0}, but config.json names another backend or model, and it wins. Remove it there.", saved);
        }
        if (!later.usualAddress(backend).equals(backend.apiBase())) {
            return phrase("Saved {0}, but config.json or the environment names another address, and it wins.", saved);
        }
        return phrase("From now on, wick starts with {0}.", saved);
    }

    /** From the settings, and then from the backend's variable, which holds lines of "Name: value". */
    private Map<String, String> headers(String name, ApiBase base) throws ConfigException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, Json> header :
                table.get(name).get("headers").fields().entrySet()) {
            addHeader(
                    headers,
                    header.getKey(),
                    header.getValue().text(),
                    phrase("the \"headers\" of the backend {0}", name));
        }
        String variable = presets.get(name).get("headersEnv").text();
        if (keyVariable(name).isEmpty()
                && !base.isAt(addressFromEnvironment(name).orElse(""))) {
            return headers; // the variable may hold a key, and it was not exported for this address
        }
        for (String line : environment.get(variable).orElse("").lines().toList()) {
            int colon = line.indexOf(':');
            if (!line.isBlank()) {
                addHeader(
                        headers,
                        line.substring(0, Math.max(0, colon)),
                        line.substring(colon + 1),
                        Phrase.plain(variable));
            }
        }
        return headers;
    }

    private static void addHeader(Map<String, String> headers, String name, String value, Phrase source)
            throws ConfigException {
        if (!name.strip().matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[\\t -~]*")) {
            // The text is not repeated, because it may hold a key.
            throw new ConfigException(phrase(
                    "A header in {0} is not valid. Each needs a name without spaces and a value of one line, both in ASCII, as in X-Team: blue.",
                    source));
        }
        headers.put(name.strip(), value.strip());
    }

    private String configuredAddress(String name) {
        return addressFromEnvironment(name)
                .orElse(table.get(name).get("apiBase").text());
    }

    private String keyVariable(String name) {
        return table.get(name).get("apiKeyEnv").text();
    }

    private Optional<String> addressFromEnvironment(String name) {
        return environment.get(table.get(name).get("apiBaseEnv").text());
    }

    /** Whether the environment has a key for the address that it gives this backend. */
    private boolean hasExportedKey(String name) {
        boolean isUsualVariable =
                keyVariable(name).equals(presets.get(name).get("apiKeyEnv").text());
        return exported(name, "tokenEnv").isPresent() || (isUsualVariable && environment.has(keyVariable(name)));
    }

    /** For any address but the vendor's. A token is a relay's own, so it wins. */
    Optional<ApiKey> key(String name) {
        return exported(name, "tokenEnv").or(() -> exported(name, "apiKeyEnv")).or(() -> saved(name));
    }

    /** A token that was exported together with a relay's address does not go to the vendor. */
    private Optional<ApiKey> vendorsKey(String name) throws ConfigException {
        Optional<String> relay = addressFromEnvironment(name);
        boolean hasRelay = relay.isPresent()
                && !ApiBase.parse(relay.get())
                        .isAt(presets.get(name).get("apiBase").text());
        return exported(name, "apiKeyEnv")
                .or(() -> hasRelay ? Optional.empty() : exported(name, "tokenEnv"))
                .or(() -> saved(name));
    }

    private Optional<ApiKey> exported(String name, String field) {
        String variable = table.get(name).get(field).text();
        return environment.get(variable).map(value -> new ApiKey(value, variable, field.equals("tokenEnv")));
    }

    private Optional<ApiKey> saved(String name) {
        String value = savedKeys.get(name).text().strip();
        return value.isEmpty()
                ? Optional.empty()
                : Optional.of(new ApiKey(
                        value, SavedFile.credentials(environment).path().toString(), false));
    }
}
