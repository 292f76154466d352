import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.net.SocketFactory;

/**
 * Usage: ReadViews URL [QUERY PARAMETER]...
 *
 * <p>Prints "view.column" for each column that the driver lists in schema metacan, an empty line,
 * and then how many rows each query returns. An empty parameter is none.
 */
public final class ReadViews {
    private ReadViews() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            listColumns(connection.getMetaData());
            System.out.println();
            for (int i = 1; i < arguments.length; i += 2) {
                System.out.println(countRows(connection, arguments[i], arguments[i + 1]));
            }
        }
    }

    private static void listColumns(DatabaseMetaData catalog) throws SQLException {
        try (ResultSet views = catalog.getTables(null, "metacan", "%", new String[] {"VIEW"})) {
            while (views.next()) {
                String view = views.getString("TABLE_NAME");
                try (ResultSet columns = catalog.getColumns(null, "metacan", view, "%")) {
                    while (columns.next()) {
                        System.out.println(view + "." + columns.getString("COLUMN_NAME"));
                    }
                }
            }
        }
    }

    private static int countRows(Connection connection, String query, String parameter)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            if (!parameter.isEmpty()) {
                statement.setString(1, parameter);
            }
            try (ResultSet rows = statement.executeQuery()) {
                int count = 0;
                for (; rows.next(); count++) {
                    for (int i = rows.getMetaData().getColumnCount(); i > 0; i--) {
                        rows.getObject(i);
                    }
                }
                return count;
            }
        }
    }

    /** The test server has only a Unix socket, which the driver cannot open by itself. */
    public static final class UnixSockets extends SocketFactory {
        private final String path;

        public UnixSockets(String path) {
            this.path = path;
        }

        @Override
        public Socket createSocket() throws IOException {
            SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
            return new Socket() {
                @Override
                public boolean isConnected() {
                    return true;
                }

                @Override
                public InputStream getInputStream() {
                    return Channels.newInputStream(channel);
                }

                @Override
                public OutputStream getOutputStream() {
                    return Channels.newOutputStream(channel);
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort)
                throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
                throws IOException {
            return createSocket();
        }
    }
}
