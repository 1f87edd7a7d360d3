package io.agentworkbench.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Failure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ScriptedTaskTest {
  record Order(String id, int cents) {}

  private final List<Order> charged = new CopyOnWriteArrayList<>();
  private final Scenario<Order, Integer> shop =
      Scenario.of(
          Workflow.define(
              "shop",
              Order.class,
              Integer.class,
              (flow, order) -> {
                Ref<Integer> price =
                    flow.task("price", order, Integer.class, (it, context) -> it.cents())
                        .repeatable()
                        .critic(Critic.check("Nothing is free.", cents -> cents > 0))
                        .timeout(Duration.ofHours(1));
                flow.task(
                    "charge",
                    order.zip(price, (it, cents) -> new Order(it.id(), cents)),
                    (it, context) -> charged.add(it));
                return price;
              }),
          new Order("A1", 500));

  @Test
  void aScriptedTaskDoesNotRunAndAnyOtherDoes() {
    shop.task("price").answer(0).answerWith(Order.class, order -> 2 * order.cents());
    shop.run().assertOutput(1000);
    assertThat(charged).containsExactly(new Order("A1", 1000));

    shop.task("charge").succeed();
    assertThat(shop.run().inputs("charge", Order.class)).containsExactly(new Order("A1", 1000));
    assertThat(charged).hasSize(1);
  }

  @Test
  void itsFailuresAndTimeoutsCanBeExplored() {
    shop.task("price").runForReal().or().fail("No price list").or().hang();
    List<TestRun<Integer>> runs = shop.explore().runs();
    assertThat(runs)
        .map(run -> run.result().failures().stream().map(Failure::kind).toList())
        .containsExactlyInAnyOrder(
            List.of(), List.of(Failure.Kind.TASK), List.of(Failure.Kind.TIMEOUT));
    assertThat(charged).containsExactly(new Order("A1", 500));
  }

  @Test
  void itTakesTheScenariosTimeAndSurvivesCrashes() {
    shop.task("price").answer(0).taking(Duration.ofMinutes(5)).answer(7);
    shop.task("charge").succeed();
    assertThat(shop.run().elapsed()).isEqualTo(Duration.ofMinutes(5));
    assertThat(shop.assertSurvivesCrashes()).isNotEmpty().allMatch(run -> run.output() == 7);
  }

  @Test
  void aMistakeInTheScriptFailsTheTest() {
    assertThatThrownBy(() -> shop.task("prize"))
        .hasMessageContaining("no task or tool step 'prize'");
    shop.task("price").answer(List.of("seven"));
    assertThatThrownBy(shop::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("The scripted result");
  }

  @Test
  void aTaskThatGivesTextCannotJustSucceed() {
    var naming =
        Scenario.of(
            Workflow.define(
                "naming",
                String.class,
                String.class,
                (flow, in) -> flow.task("name", in, String.class, (it, context) -> it)),
            "x");
    naming.task("name").succeed();
    assertThatThrownBy(naming::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("answer()");
  }
}
