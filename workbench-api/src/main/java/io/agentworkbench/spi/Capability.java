package io.agentworkbench.spi;

/** What a runtime can do. Later releases may add to these. */
public enum Capability {
  /** It passes a JSON Schema to the model. Otherwise the engine puts the schema in the prompt. */
  SCHEMA,
  /** It can keep the agent from writing. Needed by read-only steps and agent critics. */
  READ_ONLY,
  /**
   * It takes read-only steps although it cannot keep the agent from writing. The engine then
   * compares the files afterwards, and gives the agent a copy where other calls run beside it.
   */
  WATCHED,
  /** Its agent works on files. Needed by steps that name paths to write or produce. */
  FILES,
  /** It can continue a session. Otherwise the engine sends the earlier exchange. */
  SESSIONS,
  /**
   * It can continue a session only while that agent still runs, so it gets the earlier exchange as
   * well as the session.
   */
  LIVE_SESSIONS,
  /** It can show images to the model. Needed by steps that have any. */
  IMAGES,
  /** It can invoke installed skills. Otherwise the engine inlines them. */
  SKILLS,
  /**
   * It hands {@linkplain AgentContext#nextNote notes} to its agent at work. Otherwise the engine
   * interrupts the call, and makes it again with the note.
   */
  NOTES,
  /**
   * Its agent can call Java tools; see {@link AgentRequest#hostTools}. Needed by steps that have
   * any.
   */
  TOOLS,
  /** It can give its agent further MCP servers. Needed by roles that name any. */
  MCP_SERVERS,
  /** It keeps to {@link AgentRequest#maxTurns}. Needed by roles that set it. */
  TURN_LIMIT
}
