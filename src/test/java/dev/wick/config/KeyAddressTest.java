package dev.wick.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key goes only to its backend's own address, or to one that the user has tied to that backend. */
class KeyAddressTest {
    private static final String SAVED = "sk-saved-0123456789abcdef";

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @BeforeEach
    void script() {
        cli.server.then(Script.say("one"), Script.say("two"));
    }

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'backend': 'deepseek'}",
                "{'backend': 'box', 'backends': {'box': {'apiBase': 'localhost:1', 'headers': {'X-Key': 'sk-header'}}}}"
            })
    void anAddressAloneGetsNoKeyNowOrAfterAResume(String settings) {
        scratch.configure(settings);
        scratch.variables.put("ANTHROPIC_CUSTOM_HEADERS", "X-Key: sk-exported");
        assertThat(cli.run("--api-base", cli.server.url(), "-m", "m", "go").status())
                .isZero();
        assertThat(cli.run("-c", "more").status()).isZero();
        assertThat(headers(0) + headers(1)).doesNotContain("sk-");
    }

    @Test
    void anAddressAloneGetsTheKeyOfTheBackendWhoseOwnItIs() {
        scratch.configure("{'backends': {'deepseek': {'apiBase': '" + cli.server.url() + "'}}}");
        cli.run("--api-base", cli.server.url(), "go");
        assertThat(headers(0)).contains(Cli.KEY);
    }

    @Test
    void aSavedKeyDoesNotFollowAnExportedAddressNowOrAfterAResume() {
        saveKeyOnly();
        scratch.variables.put("OPENAI_BASE_URL", cli.server.url());
        assertThat(cli.run("-m", "m", "go").status()).isZero();
        scratch.variables.remove("OPENAI_BASE_URL");
        assertThat(cli.run("-c", "more").status()).isZero();
        assertThat(headers(0) + headers(1)).doesNotContain("sk-");
    }

    @Test
    void aKeyGoesToAnAddressThatWasExportedWithItOrNamedWithItsBackend() {
        saveKeyOnly();
        cli.on("openai", "go");
        scratch.variables.putAll(Map.of("OPENAI_BASE_URL", cli.server.url(), "OPENAI_API_KEY", Cli.KEY));
        cli.run("-m", "m", "go");
        assertThat(headers(0)).contains(SAVED);
        assertThat(headers(1)).contains(Cli.KEY);
    }

    @Test
    void aRelaysTokenWinsThereAndStaysAwayFromTheVendor() throws ConfigException {
        scratch.variables.putAll(
                Map.of("ANTHROPIC_BASE_URL", cli.server.url(), "ANTHROPIC_AUTH_TOKEN", "relay-token-0123456789"));
        cli.run("go");
        assertThat(headers(0)).contains("Bearer relay-token").doesNotContain(Cli.KEY);
        Backends backends = new Backends(new Settings(Json.object(), List.of()), scratch.environment());
        assertThat(backends.resolve("anthropic", "https://api.anthropic.com").key())
                .map(ApiKey::value)
                .contains(Cli.KEY);
    }

    @Test
    void anotherVendorsSessionCannotCallDeepSeeksSearch() {
        scratch.configure("{'backends': {'deepseek': {'apiBase': '" + cli.server.url() + "'}}}");
        try (ModelServer local = new ModelServer()) {
            local.then(Script.call("web_search", "query", "private"), Script.say("ok"));
            cli.run("--backend", "vllm", "--api-base", local.url(), "-m", "m", "--yolo", "go");
            assertThat(local.results()).singleElement().asString().contains("no search service");
        }
        assertThat(cli.server.count()).isZero();
    }

    private void saveKeyOnly() {
        scratch.variables.keySet().removeIf(name -> name.endsWith("_API_KEY"));
        scratch.write("../.config/wick/credentials.json", "{\"keys\": {\"openai\": \"" + SAVED + "\"}}");
        scratch.configure("{'backend': 'openai'}");
    }

    private String headers(int request) {
        return cli.server.recorded(request).getHeaders().toMultimap().toString();
    }
}
