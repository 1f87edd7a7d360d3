/** Keeps runs in PostgreSQL, where several instances share them. */
module io.agentworkbench.postgres {
  requires transitive io.agentworkbench.engine;
  requires transitive java.sql;
  requires com.google.common;
  requires org.mybatis.migrations;
  requires org.slf4j;

  exports io.agentworkbench.postgres;
}
