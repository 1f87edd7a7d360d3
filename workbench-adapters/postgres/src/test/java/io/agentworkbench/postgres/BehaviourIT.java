package io.agentworkbench.postgres;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.behaviour.AnswerTest;
import io.agentworkbench.engine.behaviour.AuthorTest;
import io.agentworkbench.engine.behaviour.Backend;
import io.agentworkbench.engine.behaviour.BudgetTest;
import io.agentworkbench.engine.behaviour.ClientTest;
import io.agentworkbench.engine.behaviour.CommandTest;
import io.agentworkbench.engine.behaviour.ControlTest;
import io.agentworkbench.engine.behaviour.FailureTest;
import io.agentworkbench.engine.behaviour.GateTest;
import io.agentworkbench.engine.behaviour.GuardTest;
import io.agentworkbench.engine.behaviour.NoteTest;
import io.agentworkbench.engine.behaviour.OperatingTest;
import io.agentworkbench.engine.behaviour.OrderTest;
import io.agentworkbench.engine.behaviour.OutageTest;
import io.agentworkbench.engine.behaviour.QuestionTest;
import io.agentworkbench.engine.behaviour.RoleTest;
import io.agentworkbench.engine.behaviour.RoutingTest;
import io.agentworkbench.engine.behaviour.TaskTest;
import io.agentworkbench.engine.behaviour.ToolTest;
import io.agentworkbench.engine.behaviour.WaitTest;
import org.junit.jupiter.api.Nested;

/** The engine's own behaviour tests, unchanged, on PostgreSQL. */
class BehaviourIT {
  /** Each test deletes its runs, which is much cheaper than a new schema. */
  private static final PostgresRunStore STORE =
      Databases.store(Databases.newSchema(), RunStores.defaultFolder()).build();

  private static Backend stored(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
    return Backend.embedded(configured.store(STORE), workflow);
  }

  @Nested
  class Orders extends OrderTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Guards extends GuardTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Control extends ControlTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Tasks extends TaskTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Authors extends AuthorTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Failures extends FailureTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Answers extends AnswerTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Routes extends RoutingTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Budgets extends BudgetTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Gates extends GateTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Questions extends QuestionTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Waits extends WaitTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Outages extends OutageTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Tools extends ToolTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Roles extends RoleTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Clients extends ClientTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Notes extends NoteTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Operating extends OperatingTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }

  @Nested
  class Commands extends CommandTest {
    @Override
    protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
      return stored(configured, workflow);
    }
  }
}
