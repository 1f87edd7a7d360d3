package io.agentworkbench.examples.tutorial;

import io.agentworkbench.Critic;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import java.util.List;

/** The tutorial's workflow: drafts a notice, translates it, and publishes it once approved. */
public final class Announce {
  public record Request(String news, String link, List<String> languages) {}

  public record Notice(String title, String text) {}

  public static final Workflow<Request, Done> WORKFLOW =
      Workflow.define("announce", Request.class, Done.class, Announce::steps);

  private Announce() {}

  static Ref<Done> steps(Flow flow, Ref<Request> request) {
    Ref<Notice> draft = draft(flow, request);
    Ref<List<Notice>> notices = translate(flow, draft, request.map(Request::languages));
    requireLink(flow, notices, request.map(Request::link));
    flow.approval("editor").question("Publish these notices?").showing(notices);
    return flow.task("publish", notices, (all, context) -> all.forEach(Announce::publish));
  }

  static void publish(Notice notice) {
    System.out.println("Published: " + notice.title());
  }

  static Ref<Notice> draft(Flow flow, Ref<Request> request) {
    return flow.agent("draft", Notice.class)
        .prompt("Write a short notice that ends with the link.")
        .with("request", request)
        .critic(Critic.check("Keep the title to 30 characters.", it -> it.title().length() <= 30))
        .critic(Critic.agent("It promises nothing that the news does not say."));
  }

  static Ref<List<Notice>> translate(Flow flow, Ref<Notice> draft, Ref<List<String>> languages) {
    return flow.<String, Notice>pipeline(
            "languages",
            languages,
            (each, language) ->
                each.agent("translate", Notice.class)
                    .prompt("Translate the notice.")
                    .with("notice", draft)
                    .with("language", language))
        .key(language -> language);
  }

  static void requireLink(Flow flow, Ref<List<Notice>> notices, Ref<String> link) {
    Ref<List<Notice>> unlinked =
        notices.zip(
            link, (all, url) -> all.stream().filter(it -> !it.text().contains(url)).toList());
    flow.gate("quality").require("every notice has the link", unlinked, List::isEmpty);
  }
}
