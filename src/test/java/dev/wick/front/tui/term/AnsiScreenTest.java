package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.TextColor;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
import com.googlecode.lanterna.input.MouseAction;
import com.googlecode.lanterna.input.MouseActionType;
import com.googlecode.lanterna.screen.Screen;
import com.googlecode.lanterna.screen.TabBehaviour;
import dev.wick.base.Threads;
import dev.wick.testing.FakeDevice;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every method of Lanterna's {@link Screen}, used through that interface. */
class AnsiScreenTest {
    private static final TextCharacter X = TextCharacter.fromCharacter('x')[0];

    private final FakeDevice device = new FakeDevice();
    private final Screen screen = new AnsiScreen(device);

    @BeforeEach
    void start() throws IOException {
        screen.startScreen();
        screen.refresh();
        assertThat(device.take()).startsWith("\033[?1049h").contains("\033[2J");
    }

    private String refreshed() throws IOException {
        screen.refresh();
        return device.take();
    }

    private void receive(String input) {
        device.listener.received(input.getBytes(UTF_8));
    }

    @Test
    void stoppingRestoresTheTerminalAndStartingAgainDrawsEverything() throws IOException {
        screen.setCharacter(0, 0, X);
        screen.startScreen();
        assertThat(refreshed()).isEqualTo("x\r");
        screen.stopScreen();
        assertThat(device.take()).contains("\033[?1049l");
        assertThat(device.listener).isNull();
        screen.stopScreen();
        assertThat(refreshed()).isEmpty();
        screen.startScreen();
        assertThat(refreshed()).endsWith("\033[2J\033[1Hx\r");
        screen.close();
        assertThat(device.listener).isNull();
    }

    @Test
    void aCharacterReachesTheFrontBufferWithTheRefresh() throws IOException {
        TerminalPosition place = new TerminalPosition(4, 2);
        screen.setCharacter(place, X);
        assertThat(screen.getBackCharacter(place))
                .isEqualTo(screen.getBackCharacter(4, 2))
                .isEqualTo(X);
        assertThat(screen.getFrontCharacter(place).getCharacterString()).isEqualTo(" ");
        assertThat(refreshed()).isEqualTo("\033[3;5Hx\033[1H");
        assertThat(screen.getFrontCharacter(4, 2)).isEqualTo(X);
        screen.refresh(Screen.RefreshType.DELTA);
        assertThat(device.take()).isEmpty();
        screen.refresh(Screen.RefreshType.COMPLETE);
        assertThat(device.take()).isEqualTo("\033[m\033[2J\033[3;5Hx\033[1H");
        screen.clear();
        assertThat(refreshed()).isEqualTo("\033[3;5H\033[K\033[1H");
    }

    @Test
    void textGraphicsDrawWithColoursModifiersAndTabs() throws IOException {
        screen.setTabBehaviour(TabBehaviour.ALIGN_TO_COLUMN_8);
        assertThat(screen.getTabBehaviour()).isEqualTo(TabBehaviour.ALIGN_TO_COLUMN_8);
        screen.newTextGraphics().setForegroundColor(TextColor.ANSI.RED).putString(0, 0, "漢a", SGR.BOLD, SGR.BLINK);
        screen.setCharacter(3, 0, X.withCharacter('\t').withModifier(SGR.UNDERLINE));
        assertThat(refreshed()).isEqualTo("\033[1;5;31m漢a\033[0;4m     \r");
    }

    @Test
    void bothHalvesOfAWideCharacterAreReplaced() throws IOException {
        screen.newTextGraphics().putString(0, 0, "漢z");
        refreshed();
        screen.setCharacter(0, 0, X);
        assertThat(refreshed()).isEqualTo("x \r");
        screen.newTextGraphics().putString(0, 0, "漢");
        refreshed();
        screen.setCharacter(1, 0, X);
        assertThat(refreshed()).isEqualTo(" x\r");
    }

    @Test
    void theCursorMovesHidesAndStaysOnTheScreen() throws IOException {
        screen.setCursorPosition(null);
        assertThat(refreshed()).isEqualTo("\033[?25l");
        screen.setCursorPosition(new TerminalPosition(500, 3));
        assertThat(screen.getCursorPosition()).isEqualTo(new TerminalPosition(79, 3));
        assertThat(refreshed()).isEqualTo("\033[?25h\033[4;80H");
    }

    @Test
    void scrolledRowsAreNotSentAgain() throws IOException {
        screen.setCharacter(0, 2, X);
        refreshed();
        screen.scrollLines(0, 5, 2);
        assertThat(refreshed()).isEqualTo("\033[1;6r\033[6H\n\n\033[r");
        assertThat(screen.getFrontCharacter(0, 0)).isEqualTo(X);
        screen.scrollLines(-1, 99, -1);
        assertThat(refreshed()).isEqualTo("\033[K\r\nx\033[1H");
    }

    @Test
    void aResizeTakesEffectWhenAskedForAndDrawsEverything() throws IOException {
        screen.setCharacter(0, 0, X);
        screen.setCursorPosition(new TerminalPosition(70, 20));
        refreshed();
        device.columns = 40;
        device.listener.resized();
        assertThat(screen.getTerminalSize()).isEqualTo(new TerminalSize(80, 24));
        assertThat(screen.doResizeIfNecessary())
                .isEqualTo(screen.getTerminalSize())
                .isEqualTo(new TerminalSize(40, 24));
        assertThat(screen.doResizeIfNecessary()).isNull();
        assertThat(refreshed()).isEqualTo("\033[m\033[2J\033[1Hx\033[21;40H");
    }

    @Test
    void pollingGivesLanternasKeysAndNeverWaits() throws IOException {
        assertThat(screen.pollInput()).isNull();
        receive("\033[1;5D\033[3;7R\003\033[<65;1;1M");
        assertThat(screen.pollInput())
                .returns(KeyType.ArrowLeft, KeyStroke::getKeyType)
                .matches(KeyStroke::isCtrlDown);
        assertThat(screen.pollInput()).returns('c', KeyStroke::getCharacter).matches(KeyStroke::isCtrlDown);
        assertThat((MouseAction) screen.pollInput()).returns(MouseActionType.SCROLL_DOWN, MouseAction::getActionType);
        assertThat(screen.pollInput()).isNull();
    }

    @Test
    @Timeout(30)
    void readingWaitsForAWholeKeyAndEndsWithTheLine() throws IOException {
        receive("\033");
        assertThat(screen.readInput().getKeyType()).isEqualTo(KeyType.Escape);
        Threads.start("user", () -> receive("😀"));
        assertThat(Keys.text(screen.readInput())).isEqualTo("😀");
        Thread.currentThread().interrupt();
        assertThatThrownBy(screen::readInput).isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        device.listener.hungUp();
        assertThat(screen.readInput().getKeyType()).isEqualTo(KeyType.EOF);
    }
}
