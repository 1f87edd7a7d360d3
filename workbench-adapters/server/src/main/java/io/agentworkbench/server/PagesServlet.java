package io.agentworkbench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.agentworkbench.server.internal.pages.Responses;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** The {@link Pages} in a servlet host. Map it to a path such as {@code /workbench/*}. */
@SuppressWarnings("serial") // A container never stores a servlet.
public final class PagesServlet extends GenericServlet {
  private final Pages pages;
  private final Function<HttpServletRequest, Optional<String>> person;

  /**
   * Makes the servlet.
   *
   * @param person names who asks, if they may see and decide all runs; anyone else is refused
   */
  public PagesServlet(Desk desk, Function<HttpServletRequest, Optional<String>> person) {
    pages = Pages.of(desk);
    this.person = person;
  }

  @Override
  public void service(ServletRequest request, ServletResponse response) throws IOException {
    Pages.Response answer = answer((HttpServletRequest) request);
    HttpServletResponse out = (HttpServletResponse) response;
    out.setStatus(answer.status());
    answer.headers().forEach(out::setHeader);
    out.getOutputStream().write(answer.body().getBytes(UTF_8));
  }

  private Pages.Response answer(HttpServletRequest request) throws IOException {
    Optional<String> name = person.apply(request).filter(it -> !it.isBlank());
    if (name.isEmpty()) {
      return Responses.text(403, "You may not use these pages. Log in as someone who may.");
    }
    String path = request.getPathInfo();
    if (path == null) {
      return request.getRequestURI().endsWith("/")
          ? Responses.text(404, "Map the servlet to a path that ends with /*.")
          : Responses.addingSlash(request.getRequestURI());
    }
    return pages.handle(
        new Pages.Request(
            request.getMethod(),
            path.substring(1),
            requireNonNullElse(request.getQueryString(), ""),
            header -> Optional.ofNullable(request.getHeader(header)),
            request.getInputStream(),
            name.get()));
  }
}
