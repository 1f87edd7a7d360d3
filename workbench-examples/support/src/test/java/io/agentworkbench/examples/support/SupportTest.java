package io.agentworkbench.examples.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.RaceStep;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.testing.Exploration;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SupportTest {
  private static final Support.Ticket TICKET =
      new Support.Ticket("ada", "A-1", "The mug came broken.");
  private static final Support.Draft REFUNDING =
      new Support.Draft("Sorry. We have paid you back.", 900);
  private static final Support.Draft EXPLAINING = new Support.Draft("It is on its way.", 0);
  private static final Support.Settlement PAID = new Support.Settlement(true, "");
  private static final Support.Settlement BOUNCED =
      new Support.Settlement(false, "No such account.");
  private static final Shop.Refund REFUND = new Shop.Refund("A-1", 900);

  private final Map<String, Shop.Refund> refunds = new ConcurrentHashMap<>();
  private final Map<String, Shop.Mail> mails = new ConcurrentHashMap<>();
  private final Shop shop =
      new Shop() {
        @Override
        public Order order(String id) {
          return new Order(id, "mug", 900, "delivered");
        }

        @Override
        public void refund(Refund refund, String reference, String key) {
          refunds.putIfAbsent(key, refund);
        }

        @Override
        public void send(Mail mail, String key) {
          mails.putIfAbsent(key, mail);
        }
      };

  private Scenario<Support.Ticket, Support.Draft> slowManager() {
    var scenario = Scenario.of(new Support(shop).workflow(), TICKET);
    scenario.agent("draft").callTool("look_up_order", new Support.OrderId("A-1")).answer(REFUNDING);
    scenario.critic("draft").accept();
    scenario.person("manager").taking(Duration.ofDays(3)).approve();
    scenario.signal("settled").taking(Duration.ofDays(1)).send(PAID);
    return scenario.watching("refunds", refunds.values()).watching("mails", mails.values());
  }

  @Test
  void aSlowManagerIsRemindedAndTheCustomerHearsOnceTheBankHasPaid() {
    TestRun<Support.Draft> run =
        slowManager().run().assertSucceeded().assertOrder("remind", "refund", "settled", "reply");

    run.assertToolCalls("look_up_order", new Support.OrderId("A-1"));
    assertThat(run.elapsed()).hasDays(4);
    assertThat(refunds.values()).containsExactly(REFUND);
    assertThat(mails.values()).map(Shop.Mail::to).containsExactlyInAnyOrder("manager", "ada");
  }

  @Test
  void onEveryPathARefundHasAnApprovalAndAPromiseHasTheBanksWord() {
    var scenario = slowManager();
    scenario.agent("draft").answer(REFUNDING).or().answer(EXPLAINING).or().fail("The model broke.");
    scenario.critic("draft").accept().or().reject("Too curt.");
    scenario
        .person("manager")
        .approve()
        .or()
        .taking(Duration.ofDays(3))
        .approve()
        .or()
        .requestChanges("Too much.")
        .or()
        .hang();
    scenario.signal("settled").send(PAID).or().send(BOUNCED).or().hang();

    Exploration<Support.Draft> paths = scenario.explore();

    assertThat(paths.exhaustive()).isTrue();
    paths
        .assertAlways(
            "refunds once if approved, and otherwise not",
            run ->
                run.inputs("refund", Shop.Refund.class).size()
                    == (run.answers("manager", Reply.class).stream().anyMatch(Reply::approved)
                        ? 1
                        : 0))
        .assertAlways(
            "reminds once if the manager takes two days, and otherwise not",
            run ->
                run.inputs("remind", Shop.Mail.class).size()
                    == (run.elapsed().toDays() >= 2 ? 1 : 0))
        .assertNever(
            "tells of a refund that the bank has not paid",
            run ->
                run.inputs("reply", Shop.Mail.class)
                        .contains(new Shop.Mail("ada", REFUNDING.reply()))
                    && !run.answers("settled", Support.Settlement.class).contains(PAID))
        .assertSometimes(
            "refunds and completes", run -> run.completed() && run.output().equals(REFUNDING))
        .assertSometimes("waits for the bank", run -> run.result().waits().size() == 1)
        .coverage()
        .assertComplete();
  }

  @Test
  void aKillAtAnyRecordRefundsOnce() {
    assertThat(slowManager().assertSurvivesCrashes()).hasSizeGreaterThan(40);
    assertThat(refunds.values()).containsExactly(REFUND);
  }

  @Test
  void theManualsRaceEndsAtItsDeadline() {
    Workflow<String, String> invoice =
        Workflow.define(
            "invoice",
            String.class,
            String.class,
            (flow, customer) -> {
              RaceStep<Object> first =
                  flow.race("first", Object.class)
                      .fork("paid", branch -> branch.signal("paid", String.class))
                      .fork("late", branch -> branch.sleep("due", Duration.ofDays(30)));
              flow.runIf(
                  "overdue",
                  first.winner().map("late"::equals),
                  then -> then.notify("chase", "Unpaid."));
              return first.winner();
            });
    var scenario = Scenario.of(invoice, "ada");
    scenario.signal("paid").taking(Duration.ofDays(3)).send("in full").or().hang();

    assertThat(scenario.explore().runs())
        .map(
            run ->
                run.output() + " " + run.elapsed().toDays() + " " + run.result().messages().size())
        .containsExactly("paid 3 0", "late 30 1");
  }
}
