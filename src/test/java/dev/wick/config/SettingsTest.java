package dev.wick.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.protocol.Usage;
import dev.wick.testing.Jsons;
import dev.wick.testing.Scratch;
import dev.wick.text.Figures;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final Instant PEAK = Instant.parse("2027-01-04T02:00:00Z");
    private static final Usage MILLION_OUT = new Usage(0, 0, 0, 1_000_000, null);
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private Settings load() throws ConfigException {
        return Settings.load(scratch.environment(), scratch.work, false);
    }

    private Backends backends() throws ConfigException {
        return new Backends(load(), scratch.environment());
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-8,false", "UTF-16LE,true", "UTF-16BE,true"})
    void filesLoadAsPeopleSaveThem(String charset, boolean bom) throws ConfigException {
        scratch.write(
                "../.config/wick/config.json",
                ((bom ? "\uFEFF" : "") + "// 我的设置\r\n{ /* a */ \"model\": \"模型\", # b\r\n}\r\n")
                        .getBytes(Charset.forName(charset)));
        assertThat(load()).isEqualTo(new Settings(Json.object("model", "模型"), List.of()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{~'model': }|line 2|Fix",
                "{~~'bell': 'no'}|line 3|true or false",
                "{'models': {'a': {~'contextWindow': '32k'}}}|line 2|whole number",
                "{'backends': {'a': {'protocol': 'grpc'}}}|line 1|anthropic, openai, responses",
                "[]|line 1|object",
                "{~'model': sk-secret}|line 2|double quotes"
            })
    void anErrorNamesFileLineAndRemedy(String content, String line, String remedy) {
        Path file = scratch.configure(content.replace('~', '\n'));
        assertThatThrownBy(this::load)
                .hasMessageStartingWith(file + ", " + line + ":")
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("secret");
    }

    @Test
    void anUnknownKeyGetsTheNearestKnownOne() throws ConfigException {
        scratch.configure("{'modle': 'x',\n'backends': {'box': {'api_base': 'y'}}}");
        assertThat(load().warnings())
                .satisfiesExactly(
                        first -> assertThat(first.english()).contains("line 1", "Did you mean \"model\""),
                        second -> assertThat(second.english()).contains("line 2", "Did you mean \"apiBase\""));
    }

    @Test
    void aProjectCannotRedirectRequestsUntilTrusted() throws ConfigException {
        scratch.configure("{'model': 'user', 'theme': 'light'}");
        scratch.write(".wick/config.json", "{\"model\": \"project\", \"backend\": \"elsewhere\"}");
        assertThat(load().values()).isEqualTo(Json.object("model", "user", "theme", "light"));
        assertThat(load().warnings()).singleElement().asString().contains("--trust");
        assertThat(Settings.load(scratch.environment(), scratch.work, true).text("backend"))
                .isEqualTo("elsewhere");
    }

    @ParameterizedTest
    @CsvSource({
        "anthropic,http://h:1,http://h:1/v1",
        "anthropic,http://h/v1/,http://h/v1",
        "anthropic,https://h/anthropic,https://h/anthropic/v1",
        "openai,localhost:8080,http://localhost:8080/v1",
        "openai,h.test/api/v4/,https://h.test/api/v4",
        "openai,http://[::1]:9/v1/chat/completions,http://[::1]:9/v1"
    })
    void addressesAreTakenInAnySpelling(String backend, String given, String expected) throws ConfigException {
        assertThat(backends().resolve(backend, given).apiBase()).isEqualTo(expected);
    }

    @Test
    void theDefaultBackendIsTheConfiguredOneElseTheFirstWithAKey() throws ConfigException {
        assertThat(backends().defaultName("")).isEmpty();
        assertThat(backends().defaultName("http://h:1")).contains("anthropic-compatible");
        assertThat(backends().defaultName("http://h:1/v1")).contains("openai-compatible");
        scratch.variables.putAll(Map.of("OPENAI_API_KEY", "o", "DEEPSEEK_API_KEY", "d", "ANTHROPIC_API_KEY", " "));
        assertThat(backends().defaultName("")).contains("deepseek");
        scratch.configure("{'backend': 'ollama'}");
        assertThat(backends().defaultName("")).contains("ollama");
    }

    @Test
    void aKeyGoesOnlyToItsOwnBackend() throws ConfigException {
        scratch.variables.putAll(Map.of(
                "OPENAI_API_KEY", "o", "ANTHROPIC_AUTH_TOKEN", "t", "ANTHROPIC_BASE_URL", "http://gateway.test"));
        scratch.configure("{'backends': {'box': {'apiBase': 'http://box.test'}}}");
        assertThat(backends().resolve("box", "").key()).isEmpty();
        assertThat(backends().resolve("anthropic", "").key()).contains(new ApiKey("t", "ANTHROPIC_AUTH_TOKEN", true));
        assertThat(backends().resolve("anthropic", "").apiBase()).isEqualTo("http://gateway.test/v1");
        assertThatThrownBy(() -> backends().resolve("deepseek", "")).hasMessageContaining("DEEPSEEK_API_KEY");
    }

    @Test
    void openAisOwnEndpointSpeaksResponses() throws ConfigException {
        scratch.variables.put("OPENAI_API_KEY", "o");
        assertThat(backends().resolve("openai", "").protocol()).isEqualTo(Backend.Protocol.RESPONSES);
        assertThat(backends().resolve("openai", "http://box.test").protocol()).isEqualTo(Backend.Protocol.OPENAI);
    }

    @Test
    void savedFilesArePrivateAndANewerOneIsLeftAlone() throws Exception {
        SavedFile credentials = SavedFile.credentials(scratch.environment());
        credentials.update(Jsons.json("{'keys': {'deepseek': 'd'}}"));
        credentials.update(Jsons.json("{'keys': {'glm': 'g'}}"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(credentials.path())))
                .isEqualTo("rw-------");
        assertThat(Json.parse(Files.readString(credentials.path())))
                .isEqualTo(Jsons.json("{'version': 1, 'keys': {'deepseek': 'd', 'glm': 'g'}}"));
        assertThat(backends().resolve("deepseek", "").key().map(ApiKey::value)).contains("d");
        Files.writeString(credentials.path(), "{\"version\": 2}");
        assertThatThrownBy(() -> credentials.update(Json.object())).hasMessageContaining("newer wick");
        assertThat(credentials.path()).hasContent("{\"version\": 2}");
    }

    @Test
    void pricesCoverCacheAndLongPromptsAndAreAbsentForUnknownModels() throws ConfigException {
        assertThat(cost(
                        "anthropic",
                        "claude-sonnet-5-6",
                        new Usage(3_000_000, 1_000_000, 1_000_000, 1_000_000, null),
                        PEAK))
                .isEqualTo(2 + 0.1 + 2.5 + 10);
        assertThat(cost("openai", "gpt-6.2-sol", new Usage(1_000_000, 0, 0, 1_000_000, null), PEAK))
                .isEqualTo(2 * 2 + 10 * 1.5);
        assertThat(cost("anthropic", "claude-next", MILLION_OUT, PEAK)).isNull();
    }

    @Test
    void aVendorsPriceCountsOnlyOnItsOwnBackend() throws ConfigException {
        assertThat(cost("qwen", "qwen3.8-max", MILLION_OUT, PEAK)).isEqualTo(6);
        for (String backend : List.of("qwen-cn", "vllm", "openrouter", "openai-compatible", "deepseek")) {
            assertThat(cost(backend, "qwen3.8-max", MILLION_OUT, PEAK))
                    .as(backend)
                    .isNull();
        }
        scratch.configure("{'models': {'qwen3.8-max': {'price': {'input': 1, 'output': 3}}}}");
        assertThat(cost("qwen-cn", "qwen3.8-max", MILLION_OUT, PEAK)).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "2027-01-04T00:59:00Z, 0.6", "2027-01-04T01:00:00Z, 1.2", "2027-01-04T04:00:00Z, 0.6",
        "2027-01-08T09:59:00Z, 1.2", "2027-01-08T10:00:00Z, 0.6", "2027-01-09T02:00:00Z, 0.6"
    })
    void deepSeekCostsHalfOutsideItsPeakHours(Instant when, double dollars) throws ConfigException {
        assertThat(cost("deepseek", "deepseek-flash", MILLION_OUT, when)).isEqualTo(dollars);
    }

    @Test
    void aTotalWithAnUnknownPartIsUnknown() {
        Usage priced = MILLION_OUT.costing(1.0, null);
        assertThat(Usage.NONE.plus(priced).plus(priced).dollars()).isEqualTo(2);
        assertThat(priced.plus(MILLION_OUT).plus(priced).dollars()).isNull();
    }

    @Test
    void mainlandPricesAreTheVendorsOwnInYuan() throws ConfigException {
        Catalogue chinese = Catalogue.find("zh").orElseThrow();
        Usage deepSeek = priced("deepseek", "deepseek-flash", MILLION_OUT, PEAK);
        Usage glm = priced("glm-cn", "glm-5.3", MILLION_OUT, PEAK);

        assertThat(Figures.cost(deepSeek, chinese)).contains("¥8.00");
        assertThat(Figures.cost(deepSeek, Catalogue.ENGLISH)).contains("$1.20");
        assertThat(Figures.cost(glm, Catalogue.ENGLISH)).contains("¥28.00");
        assertThat(Figures.cost(deepSeek.plus(glm), Catalogue.ENGLISH)).contains("¥36.00");
        assertThat(Figures.cost(priced("glm", "glm-5.3", MILLION_OUT, PEAK), chinese))
                .contains("$4.40");
        assertThat(Figures.cost(deepSeek.plus(priced("openai", "gpt-4.1", MILLION_OUT, PEAK)), chinese))
                .contains("$9.20");
    }

    private Double cost(String backend, String model, Usage usage, Instant when) throws ConfigException {
        return priced(backend, model, usage, when).dollars();
    }

    private Usage priced(String backend, String model, Usage usage, Instant when) throws ConfigException {
        Backend server = new Backends(load(), scratch.environment()).resolve(backend, "localhost:1");
        return new ModelTable(load()).find(server, model).priced(usage, when);
    }

    @Test
    void onlyTheCommentsOfAFileMayBeInAnotherEncoding() throws ConfigException {
        Charset gbk = Charset.forName("GBK");
        scratch.write("../.config/wick/config.json", "// 我的设置\n{\"model\": \"m\"}".getBytes(gbk));
        assertThat(load().text("model")).isEqualTo("m");
        scratch.write("../.config/wick/config.json", "{\"permissions\": {\"deny\": [\"Read(客户名单)\"]}}".getBytes(gbk));
        assertThatThrownBy(this::load).hasMessageContaining("Save it as UTF-8");
    }
}
