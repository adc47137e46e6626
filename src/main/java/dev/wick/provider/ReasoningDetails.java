package dev.wick.provider;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins the fragments of {@code reasoning_details}. Text comes in pieces, with its signature last; encrypted entries come whole. */
final class ReasoningDetails {
    private static final class Detail {
        final String textField;
        final StringBuilder text = new StringBuilder();
        Json fields;

        Detail(Json first) {
            textField = first.get("summary").isText() ? "summary" : "text";
            text.append(first.get(textField).text());
            fields = first;
        }

        Json toJson() {
            return text.isEmpty() ? fields : fields.with(textField, text.toString());
        }
    }

    private final ReplySize size;
    private final List<Detail> details = new ArrayList<>();
    private final Map<List<Json>, Detail> firstByTypeAndIndex = new HashMap<>();

    ReasoningDetails(ReplySize size) {
        this.size = size;
    }

    void accept(Json fragment) {
        List<Json> key = List.of(fragment.get("type"), fragment.get("index"));
        Detail known = firstByTypeAndIndex.get(key);
        if (known == null || fragment.get("data").isPresent()) {
            Detail detail = new Detail(size.count(fragment));
            details.add(detail);
            firstByTypeAndIndex.putIfAbsent(key, detail);
            return;
        }
        known.text.append(size.count(fragment.get(known.textField).text()));
        Json merged = known.fields.overlaidBy(fragment.with(known.textField, ""));
        if (!merged.equals(known.fields)) {
            known.fields = size.count(merged);
        }
    }

    List<Json> finish() {
        return details.stream().map(Detail::toJson).toList();
    }
}
