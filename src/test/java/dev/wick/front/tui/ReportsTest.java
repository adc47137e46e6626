package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReportsTest {
    private final Desk desk = new Desk(60, 20);

    @AfterEach
    void close() {
        desk.close();
    }

    @Test
    void aReportIsShownOnceItHasBeenFetched() {
        assertThat(desk.enter("/cost").screen()).contains("report on COST");
    }

    @Test
    void keysWorkWhileAReportIsFetchedAndEscStopsIt() throws InterruptedException {
        desk.reportsAreEndless = true;
        assertThat(desk.enter("/diff").type("hi").screen()).contains("Loading", "hi");
        assertThat(desk.press("\u001b").pause(1000).screen()).doesNotContain("Loading");
        desk.reportsStopped.await();
    }
}
