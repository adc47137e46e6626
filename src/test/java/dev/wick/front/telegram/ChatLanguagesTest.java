package dev.wick.front.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.SavedFile;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.text.Figures;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChatLanguagesTest {
    private static final String NO_COMMAND = "There is no command /{0}. /help lists them.";
    private static final Catalogue CHINESE = Catalogue.find("zh").orElseThrow();
    private static final Catalogue JAPANESE = Catalogue.find("ja").orElseThrow();

    private final Stage stage = new Stage();
    private final BotServer telegram = stage.telegram;
    private int commands;

    @AfterEach
    void close() {
        stage.close();
    }

    @Test
    void theLanguagesThatTheseTestsCompareDiffer() {
        for (String pattern : List.of(
                NO_COMMAND,
                "Yes",
                "That is not the code.",
                "start a new session",
                "Refused: {0}.",
                "nobody answered within {0}")) {
            assertThat(List.of(pattern, CHINESE.tr(pattern), JAPANESE.tr(pattern)))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void eachChatFollowsTheLatestCodeOfItsUser() throws Exception {
        stage.users = List.of(BotServer.OWNER, BotServer.STRANGER);
        stage.terminalLanguage = JAPANESE;
        stage.serve();
        assertAnswersIn(JAPANESE, BotServer.OWNER, null);
        assertAnswersIn(CHINESE, BotServer.OWNER, "zh-hans");
        assertAnswersIn(Catalogue.ENGLISH, BotServer.STRANGER, "de");
        assertAnswersIn(CHINESE, BotServer.OWNER, null);
        assertAnswersIn(Catalogue.ENGLISH, BotServer.OWNER, "en");
        assertAnswersIn(Catalogue.ENGLISH, BotServer.OWNER, "../zh");
    }

    @Test
    void aLanguageThatIsSetWinsInChatsAndMenus() throws Exception {
        stage.terminalLanguage = JAPANESE;
        stage.isLanguageSet = true;
        stage.serve();
        assertAnswersIn(JAPANESE, BotServer.OWNER, "zh-hans");
        assertThat(menus())
                .containsOnlyKeys("", "ja", "zh")
                .allSatisfy((code, menu) -> assertThat(menu).contains(JAPANESE.tr("start a new session")));
    }

    @Test
    void eachLanguageHasItsMenu() throws Exception {
        stage.serve();
        stage.say("hello");
        assertThat(menus().get("")).contains("start a new session");
        assertThat(menus().get("zh")).contains(CHINESE.tr("start a new session"));
        assertThat(menus().get("ja")).contains(JAPANESE.tr("start a new session"));
    }

    @Test
    void afterARestartAQuestionComesInTheRememberedLanguageAndTheModelGetsEnglish() throws Exception {
        stage.serve();
        assertAnswersIn(CHINESE, BotServer.OWNER, "zh");
        stage.restart();
        stage.session.publish(StagedSession.approval("q1", "rm a"));
        assertThat(telegram.awaitButtons("rm a").buttons()).containsKey(CHINESE.tr("Yes"));
        stage.patienceIsOver = true;
        telegram.await(CHINESE.tr(
                "Refused: {0}.",
                Phrase.phrase("nobody answered within {0}", Figures.seconds(Stage.APPROVAL_TIME.toMillis()))));
        Await.until(() -> !stage.session.answers().isEmpty(), () -> "the refusal");
        assertThat(stage.session.got(Command.Respond.class).get(0).answer())
                .isEqualTo(new Answer(
                        Answer.Choice.NO,
                        "nobody answered within 1m17s. Do not retry it unless the user asks.",
                        Answer.Source.WICK));
    }

    @Test
    void pairingSpeaksTheSendersLanguageAndStoresItOnlyOnceTheyAreAdmitted() throws Exception {
        stage.users = List.of();
        stage.serve();
        write(BotServer.STRANGER, "zh", "1");
        telegram.await(CHINESE.tr("That is not the code."));
        String invitation = stage.reports.get(0);
        write(BotServer.OWNER, "ja", invitation.substring(invitation.lastIndexOf(' ') + 1));
        telegram.await(JAPANESE.tr("start a new session"));
        stage.stop();
        Path record = stage.scratch
                .environment()
                .stateFolder()
                .resolve("telegram/" + BotServer.TOKEN.split(":", 2)[0] + ".json");
        assertThat(new SavedFile(record).read().get("languages"))
                .isEqualTo(Json.object(String.valueOf(BotServer.OWNER), "ja"));
    }

    private void assertAnswersIn(Catalogue expected, long user, String code) {
        String name = "x" + ++commands;
        write(user, code, "/" + name);
        assertThat(telegram.await(expected.tr(NO_COMMAND, name)).chat()).isEqualTo(user);
    }

    private void write(long user, String code, String text) {
        stage.deliver(telegram.message(user, "text", text, "from", Json.object("id", user, "language_code", code)));
    }

    /** By language code. */
    private Map<String, String> menus() {
        Map<String, String> menus = new HashMap<>();
        telegram.calls("setMyCommands")
                .forEach(call -> menus.put(
                        call.get("language_code").text(), call.get("commands").toString()));
        return menus;
    }
}
