package dev.wick.protocol;

/**
 * A turn that will start later.
 *
 * @param due in epoch milliseconds
 * @param repeatSeconds 0 if it comes only once
 */
public record Reminder(int number, long due, long repeatSeconds, String text) {}
