package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.Dice;
import dev.wick.testing.FakeMcp;
import dev.wick.testing.Jsons;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows, headers, pictures and tools, as each server takes them. */
class ServerFitTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private long windowAfterAsking(String backend) {
        cli.server.then(Script.say("ok"));
        return cli.on(backend, "--output-format", "stream-json", "go")
                .out()
                .lines()
                .map(Json::parseOrAbsent)
                .filter(event -> event.get("type").text().equals("model_selected"))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .get("context_window")
                .asLong(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ollama    | library            | /api/ps        | {'models':[{'name':'x','context_length':1},{'name':'some-model:latest','context_length':40000}]}
            llama.cpp | llamacpp           | /props         | {'default_generation_settings':{'n_ctx':40000}}
            lmstudio  | organization_owner | /api/v1/models | {'models':[{'key':'some-model','max_context_length':9,'loaded_instances':[{'config':{'context_length':40000}}]}]}
            vllm      | vllm               | /v1/models     | {'data':[{'id':'some-model','max_model_len':40000}]}
            """)
    void aLocalServerIsAskedForItsWindowUnderAnyName(String backend, String owner, String path, String page) {
        cli.server
                .serving("/v1/models", () -> Jsons.json("{'data':[{'id':'some-model','owned_by':'" + owner + "'}]}"))
                .serving(path, () -> Jsons.json(page));
        assertThat(windowAfterAsking(backend)).isEqualTo(40_000);
        assertThat(windowAfterAsking("openai")).isEqualTo(40_000);
        cli.scratch.configure("{'models':{'some-model':{'contextWindow':30000}}}");
        assertThat(windowAfterAsking(backend)).isEqualTo(30_000);
    }

    @Test
    void ollamaLoadsItsModelFirstAndIsNotSentWhatItWouldTrim() {
        AtomicBoolean loaded = new AtomicBoolean();
        cli.server
                .serving("/api/generate", () -> Json.of(loaded.getAndSet(true)))
                .serving(
                        "/api/ps",
                        () -> Jsons.json(
                                loaded.get()
                                        ? "{'models':[{'model':'some-model','context_length':4096}]}"
                                        : "{'models':[]}"));
        Cli.Result result = cli.on("ollama", "word ".repeat(2000));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("4096 tokens is too small", "OLLAMA_CONTEXT_LENGTH");
        assertThat(cli.server.count()).isZero();
    }

    @Test
    void headersComeFromTheSettingsAndTheEnvironmentAndStayOutOfErrors() {
        cli.scratch.configure("{'backends':{'anthropic':{'headers':{'anthropic-workspace-id':'w1','x-team':'red'}}}}");
        cli.scratch.variables.put("ANTHROPIC_CUSTOM_HEADERS", "X-Team: blue\n\nX-Token: a:secret-0123456789");
        cli.server.then(ModelServer.error(403, "bad a:secret-0123456789"));
        assertThat(cli.on("anthropic", "go").err()).contains("bad [header]");
        assertThat(Stream.of("anthropic-workspace-id", "x-team", "x-token")
                        .map(cli.server.recorded(0).getHeaders()::get))
                .containsExactly("w1", "blue", "a:secret-0123456789");
        cli.scratch.variables.put("ANTHROPIC_CUSTOM_HEADERS", "no colon");
        assertThat(cli.on("anthropic", "go").err()).contains("ANTHROPIC_CUSTOM_HEADERS is not valid");
    }

    @Test
    void openRouterGetsCacheMarkersForClaudeOnly() {
        cli.server.then(Script.call("list_dir"), Script.say("ok"), Script.say("ok"));
        cli.on("openrouter", "-m", "anthropic/claude-sonnet-5.6", "go");
        assertThat(cli.server
                        .last()
                        .get("messages")
                        .items(message -> message.toString().contains("cache_control")))
                .containsExactly(true, true, false, true);
        cli.on("openrouter", "-m", "z-ai/glm-5.4:free", "go");
        assertThat(cli.server.last().toString()).doesNotContain("cache_control").contains("\"max_tokens\":64000");
    }

    private void writePicture(String name, int width, int height) throws IOException {
        BufferedImage stripes = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int x = 0; x < width; x += 2) {
            stripes.setRGB(x, 0, 0xFFFFFF);
            stripes.setRGB(x, 1, 0xFFFFFF);
        }
        ImageIO.write(
                stripes,
                name.substring(name.indexOf('.') + 1),
                cli.scratch.work.resolve(name).toFile());
    }

    private List<BufferedImage> picturesSent() throws IOException {
        List<BufferedImage> pictures = new ArrayList<>();
        Matcher data =
                Pattern.compile("\"data\":\"([^\"]+)").matcher(cli.server.last().toString());
        while (data.find()) {
            pictures.add(
                    ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(data.group(1)))));
        }
        return pictures;
    }

    @Test
    void aLargePictureIsScaledDownSmoothlyAndTheModelIsTold() throws IOException {
        writePicture("a.png", 4000, 100);
        writePicture("b.jpeg", 90, 9000);
        cli.server.then(
                Script.call("read_file", "path", "a.png").andCall("read_file", "path", "b.jpeg"), Script.say("ok"));
        cli.on("anthropic", "go");
        assertThat(cli.server.last().toString()).contains("4000x100, scaled down to 2000x50");
        assertThat(picturesSent()).extracting(BufferedImage::getHeight).containsExactly(50, 2000);
        assertThat(picturesSent().get(0).getRGB(7, 0) & 0xFF).isEqualTo(127);
    }

    @Test
    void onlyTheImageThatAnErrorNamesIsScaledDownOrLeftOut() throws IOException {
        writePicture("a.png", 1800, 10);
        writePicture("b.png", 1700, 10);
        writePicture("c.png", 1600, 10);
        cli.server
                .then(Script.call("read_file", "path", "a.png")
                        .andCall("read_file", "path", "b.png")
                        .andCall("read_file", "path", "c.png"))
                .then(
                        ModelServer.error(
                                400,
                                "messages.2.content.1.tool_result.content.1.image.source.base64: image dimensions exceed max allowed size"))
                .then(ModelServer.error(
                        400, "messages.2.content.0.tool_result.content.1.image.source.base64: Could not process image"))
                .then(Script.say("ok"));
        assertThat(cli.on("anthropic", "go").err())
                .contains("scaled down", "left out")
                .doesNotContain("does not take images");
        assertThat(picturesSent()).extracting(BufferedImage::getWidth).containsExactly(850, 1600);
    }

    private void useMcp(Object... fields) {
        cli.scratch.write(
                "../.config/wick/mcp.json",
                Json.object("mcpServers", Json.object("s", FakeMcp.entry().with(fields)))
                        .toString());
    }

    private List<String> mcpToolsSent() {
        return ModelServer.toolsIn(cli.server.last()).stream()
                .filter(name -> name.startsWith("mcp__"))
                .toList();
    }

    @Test
    void singleToolsCanBeSwitchedOffAndAMisspeltOneIsNamed() {
        useMcp("enabledTools", List.of("echo", "fail", "die"), "disabledTools", List.of("mcp__s__die", "hnag"));
        cli.server.then(Script.call("mcp__s__die"), Script.say("ok"));
        assertThat(cli.deepseek("--yolo", "go").err()).contains("does not have: hnag");
        assertThat(mcpToolsSent()).containsExactly("mcp__s__echo", "mcp__s__fail");
        assertThat(cli.server.results()).singleElement().asString().contains("There is no tool");
    }

    @Test
    void aToolWhoseSchemaIsRefusedByNameIsLeftOut() {
        useMcp("enabledTools", List.of("echo", "fail"));
        cli.server
                .then(ModelServer.error(400, "Invalid schema for function 'mcp__s__echo'"))
                .then(Script.say("ok"));
        assertThat(cli.deepseek("go").err()).contains("schema of mcp__s__echo");
        assertThat(mcpToolsSent()).containsExactly("mcp__s__fail");
    }

    @Test
    void aToolThatTheErrorDoesNotNameIsSearchedFor() {
        useMcp("enabledTools", List.of("echo", "fail", "grow", "hang"));
        cli.server
                .then(ModelServer.error(400, "invalid schema"))
                .then(Script.say("echo and fail pass"))
                .then(ModelServer.error(400, "invalid schema"))
                .then(Script.say("ok"));
        assertThat(cli.deepseek("go").out()).isEqualTo("ok\n");
        assertThat(mcpToolsSent()).containsExactly("mcp__s__echo", "mcp__s__fail", "mcp__s__hang");
    }

    @Test
    void aRequestOrAReplyThatFillsTheWindowIsNamedWithTheWayToRaiseIt() {
        cli.server.serving("/props", () -> Jsons.json("{'default_generation_settings':{'n_ctx':40000}}"));
        String stream = Script.say("half").stream("/chat");
        cli.server
                .thenRaw(stream.replace("\"prompt_tokens\":100", "\"prompt_tokens\":40000"))
                .thenRaw(stream.replace("\"completion_tokens\":20", "\"completion_tokens\":39900")
                        .replace("\"stop\"", "\"length\""));
        assertThat(cli.on("llama.cpp", "go").err()).contains("dropped a part", "-c 65536");
        assertThat(cli.on("llama.cpp", "go").err()).contains("window is full", "-c 65536");
    }

    @Test
    void tooManyImagesCostTheOlderOnesAndTooManyBytesCostPixels() throws IOException {
        writePicture("a.png", 900, 10);
        BufferedImage noise = new BufferedImage(1000, 50, BufferedImage.TYPE_3BYTE_BGR);
        noise.getRaster().setDataElements(0, 0, 1000, 50, new Dice(1).bytes(150_000));
        ImageIO.write(noise, "png", cli.scratch.work.resolve("b.png").toFile());
        cli.server
                .then(ModelServer.error(400, "Too many images"))
                .then(ModelServer.error(413, "Request Entity Too Large"))
                .then(Script.say("ok"));
        assertThat(cli.on("anthropic", "@a.png @b.png").status()).isZero();
        assertThat(picturesSent()).extracting(BufferedImage::getWidth).containsExactly(500);
    }
}
