package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.ToolSpec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The streams named after Gemini were captured; the others are written from the protocol. */
class AcpTest extends RuntimeFixture {
  private static final String HELLO =
      "{'id':1,'result':{'protocolVersion':1,'agentCapabilities':{'loadSession':true}}}";
  private static final String SESSION = "{'id':2,'result':{'sessionId':'S'}}";
  private static final String END = "{'id':3,'result':{'stopReason':'end_turn'}}";

  @Test
  void geminiMayRunItsRolesCommandButNotWriteWhenReadOnly() throws Exception {
    AgentResult result =
        call(
            captured("gemini-refused"),
            request -> request.readOnly(true).addCommands("./check.sh"));

    assertThat(result.text()).isEqualTo("DONE");
    assertThat(result.usage()).isEqualTo(Usage.tokens(390, 60).withCache(90, 0));
    assertThat(result.refusedTools()).containsExactly("edit Writing to a.txt");
    assertThat(sent().findValuesAsText("optionId")).containsExactly("proceed_once", "cancel");
  }

  @Test
  void geminisReplayOfALoadedSessionIsNoPartOfTheAnswer() throws Exception {
    assertThat(call(captured("gemini-resumed"), r -> r.session("S")).text()).isEqualTo("AGAIN");
    assertThat(context.reportedActivity()).containsExactly("AGAIN");
  }

  @Test
  void theAnswerIsTheLastMessageWithoutNotices() throws Exception {
    String notice = "'_meta':{'claudeCode':{'kind':'informational'}},";

    AgentResult result =
        call(
            agent(
                HELLO,
                SESSION,
                chunk("", "Let me look."),
                update("'sessionUpdate':'tool_call','toolCallId':'T','title':'Read'"),
                chunk("", "[MODE_UPDATE] plan"),
                chunk("", "It is "),
                chunk("", "fine."),
                chunk(notice, "A warning."),
                END));

    assertThat(result.text()).isEqualTo("It is fine.");
    assertThat(result.usage()).isEqualTo(Usage.unknown());
  }

  @Test
  void cachedInputIsCountedAndTheSessionsCostIsNotCountedAgain() throws Exception {
    String end =
        "{'id':3,'result':{'stopReason':'end_turn','usage':"
            + "{'inputTokens':100,'cachedReadTokens':30,'outputTokens':20,'totalTokens':150}}}";
    String cost = "'sessionUpdate':'usage_update','cost':{'currency':'USD','amount':";

    AgentResult first = call(agent(HELLO, SESSION, update(cost + "0.25}"), end));
    AgentResult second =
        call(agent(HELLO, SESSION, update(cost + "0.60}"), end), r -> r.session(first.session()));

    assertThat(second.usage())
        .isEqualTo(Usage.tokens(130, 20).withCache(30, 0).withCost(new BigDecimal("0.35")));
    assertThat(sent().get(1).at("/params/sessionId").asText()).isEqualTo("S");
  }

  @Test
  void anAgentIsPutInTheModeThatAsksAndGivenItsModel() throws Exception {
    String options =
        "'configOptions':[{'id':'m','category':'model'},"
            + "{'id':'e','category':'thought_level','options':[{'value':'high'}]}]";
    String modes =
        "'modes':{'currentModeId':'auto','availableModes':[{'id':'auto'},{'id':'default'}]}";

    call(
        agent(
            HELLO,
            "{'id':2,'result':{'sessionId':'S'," + modes + "," + options + "}}",
            "{'id':3,'result':{}}",
            "{'id':4,'result':{" + options + "}}",
            "{'id':5,'result':{}}",
            END.replace("3", "6")),
        request -> request.model("opus").thinking("high"));

    assertThat(sent().findValuesAsText("modeId")).containsExactly("default");
    assertThat(sent().findValuesAsText("configId")).containsExactly("m", "e");
    assertThat(sent().findValuesAsText("value")).containsExactly("opus", "high");
  }

  @Test
  void editsAreGrantedOnlyInsideTheWorkspace() throws Exception {
    Files.createSymbolicLink(
        workspace.resolve("link"), Files.createDirectory(workspace.resolve("in")));
    Path out = Files.createSymbolicLink(workspace.resolve("out"), scratch);

    call(agent(HELLO, SESSION, edit("link/new/a"), edit("../a"), edit("out/a"), END));
    Files.delete(out);

    assertThat(sent().findValuesAsText("optionId")).containsExactly("yes", "no", "no");
  }

  @Test
  void anUnknownRequestOfTheAgentGetsAnError() throws Exception {
    call(agent(HELLO, SESSION, "{'id':'x','method':'terminal/create'}", END));

    assertThat(sent().get(3).at("/error/code").asInt()).isEqualTo(-32601);
  }

  @Test
  void anAgentThatCannotLoadSessionsNamesNone() throws Exception {
    assertThat(call(agent(HELLO.replace("true", "false"), SESSION, END)).session()).isEmpty();
  }

  @Test
  void whatTheAgentCannotDoIsSaidNotIgnored() {
    fails(Kind.FATAL, () -> call(agent(HELLO, SESSION), r -> r.model("x"))).contains("'arguments'");
    fails(Kind.FATAL, () -> call(agent(HELLO, SESSION), r -> r.addImages(Path.of("a.png"))))
        .contains("takes no images");
    fails(Kind.FATAL, () -> call(agent(HELLO.replace("Version':1", "Version':2"))))
        .contains("version 2");
  }

  @Test
  void onlyTheEndOfATurnIsAnAnswer() throws IOException {
    fails(Kind.CALL, () -> call(agent(HELLO, SESSION, END.replace("end_turn", "refusal"))))
        .contains("refusal");
    fails(Kind.FATAL, () -> call(agent(HELLO, "{'id':2,'error':{'code':-32000,'message':'No'}}")))
        .contains("log in");
    fails(Kind.TRANSIENT, () -> call(agent(HELLO, SESSION, "{'id':3,'error':{'code':500}}")))
        .contains("500");
    String dying = script("echo \"" + HELLO.replace("'", "\\\"") + "\"");
    fails(Kind.CALL, () -> call(CodingAgents.acp(dying))).contains("ended before");
  }

  private static String edit(String path) {
    return "{'id':0,'method':'session/request_permission','params':{'toolCall':{'toolCallId':'T',"
        + ("'kind':'edit','locations':[{'path':'" + path + "'}]},'options':[")
        + "{'optionId':'ever','kind':'allow_always'},{'optionId':'yes','kind':'allow_once'},"
        + "{'optionId':'no','kind':'reject_once'}]}}";
  }

  private static String chunk(String more, String text) {
    return update(more + "'sessionUpdate':'agent_message_chunk','content':{'text':'" + text + "'}");
  }

  private static String update(String fields) {
    return "{'method':'session/update','params':{'update':{" + fields + "}}}";
  }

  private CodingAgents.Builder agent(String... messages) throws IOException {
    return replaying(String.join("\n", messages).replace('\'', '"') + "\n");
  }

  private CodingAgents.Builder captured(String name) throws IOException {
    return replaying(Programs.resource("captured/" + name + ".jsonl"));
  }

  private CodingAgents.Builder replaying(String stream) throws IOException {
    Files.writeString(scratch.resolve("stream"), stream);
    return CodingAgents.acp(script("cat ~/stream; cat > ~/sent"));
  }

  private JsonNode sent() throws IOException {
    return new ObjectMapper()
        .readTree("[" + String.join(",", Files.readAllLines(scratch.resolve("sent"))) + "]");
  }

  @Test
  void anAnswerFromAnAgentThatNeverGotItsToolsDoesNotCount() {
    ToolSpec tool = new ToolSpec("refund", "Pays.", Shape.toJson(Map.of("type", "object")), false);

    fails(
            Kind.FATAL,
            () ->
                call(
                    agent(HELLO, SESSION, chunk("", "I have refunded it."), END),
                    request -> request.addHostTools(tool)))
        .contains("without its Java tools");
  }

  @Test
  void noServerGetsASecretOfWorkbenchsOwn() {
    ToolServer docs = ToolServer.at("https://docs.example/mcp");

    assertThatThrownBy(() -> docs.withTokenVariable("WORKBENCH_TELEGRAM_TOKEN"))
        .hasMessageContaining("Workbench's own");
  }

  @Test
  void aServerAtAnAddressGetsItsTokenIfTheAgentCanConnect() throws Exception {
    Consumer<AgentRequest.Builder> docs =
        request ->
            request.putMcpServers(
                "docs", ToolServer.at("https://docs.example/mcp").withTokenVariable("DOCS_TOKEN"));
    String able = HELLO.replace("'loadSession':true", "'mcpCapabilities':{'http':true}");

    call(agent(able, SESSION, END).environment("DOCS_TOKEN", "t0ken"), docs);

    assertThat(sent().get(1).at("/params/mcpServers/0").toString())
        .contains(
            "https://docs.example/mcp", "{\"name\":\"Authorization\",\"value\":\"Bearer t0ken\"}");
    fails(
            Kind.FATAL,
            () -> call(agent(HELLO, SESSION, END).environment("DOCS_TOKEN", "t0ken"), docs))
        .contains("by HTTP");
    fails(Kind.FATAL, () -> call(agent(able, SESSION, END), docs))
        .contains("needs the variable DOCS_TOKEN");
  }
}
