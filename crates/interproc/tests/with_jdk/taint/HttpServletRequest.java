package javax.servlet.http;

/** As much of a request as Shop needs to compile. */
public interface HttpServletRequest {
    interface Cookie { String getValue(); }

    interface Session { void setAttribute(String name, Object value); Object getAttribute(String name); }

    String getParameter(String name);
    java.util.Map<String, String[]> getParameterMap();
    java.util.Enumeration<String> getHeaders(String name);
    Cookie[] getCookies();
    String getServletPath();
    String getMethod();
    java.io.InputStream getInputStream();
    Session getSession();
}
