import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.PrivilegedExceptionAction;
import java.util.Properties;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC, a pair of NameNodes and a DataNode, set up by the XML files in the folder that it is given. It
 * prints "answer" and the KDC's port, and then "answer" and a word for each order that it reads:
 *
 * <pre>
 * token          a delegation token of the user "reader"
 * tokens         how many the first NameNode keeps
 * forget         has it drop them all, as when they have lapsed
 * put FROM TO    uploads a tree as that user * activate N     has that NameNode take over
 * stop N         ends that NameNode
 * </pre>
 */
public class SecuredHdfs {
  private static final StateChangeRequestInfo BY_HAND =
      new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);

  private final File folder;
  private final NameNode[] nameNodes = new NameNode[2];

  private SecuredHdfs(File folder) {
    this.folder = folder;
  }

  private int startKdc() throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.ORG_DOMAIN, "TEST");
    settings.setProperty(MiniKdc.ORG_NAME, "NUTHATCH");
    MiniKdc kdc = new MiniKdc(settings, new File(folder, "kdc"));
    kdc.start();
    kdc.createPrincipal(new File(folder, "service.keytab"), "hdfs/localhost", "HTTP/localhost");
    for (String user : new String[] {"reader", "stranger"}) {
      kdc.createPrincipal(new File(folder, user + ".keytab"), user);
    }
    return kdc.getPort();
  }

  private Configuration settingsOf(int number) {
    Configuration settings = new HdfsConfiguration();
    settings.set("dfs.ha.namenode.id", "nn" + number);
    settings.set("dfs.namenode.name.dir", new File(folder, "nn" + number).toURI().toString());
    return settings;
  }

  private void startHdfs() throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(settingsOf(0));
    FileUtils.copyDirectory(new File(folder, "nn0"), new File(folder, "nn1"));
    for (int number = 0; number < nameNodes.length; number++) {
      nameNodes[number] = NameNode.createNameNode(new String[0], settingsOf(number));
    }
    DataNode dataNode = DataNode.createDataNode(new String[0], new HdfsConfiguration());
    activate(0);
    while (!dataNode.isDatanodeFullyStarted()) {
      Thread.sleep(50);
    }
    FileSystem files = FileSystem.get(new HdfsConfiguration());
    files.mkdirs(new Path("/reader"));
    files.setOwner(new Path("/reader"), "reader", null);
    files.setPermission(new Path("/reader"), new FsPermission("700"));
  }

  private void activate(int number) throws Exception {
    if (nameNodes[1 - number] != null) {
      nameNodes[1 - number].getRpcServer().transitionToStandby(BY_HAND);
    }
    nameNodes[number].getRpcServer().transitionToActive(BY_HAND);
  }

  private FileSystem filesOfReader() throws Exception {
    PrivilegedExceptionAction<FileSystem> open = () -> FileSystem.get(new HdfsConfiguration());
    String keytab = new File(folder, "reader.keytab").getPath();
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI("reader", keytab).doAs(open);
  }

  private void forgetTokens() throws Exception {
    var keeper = (DelegationTokenSecretManager) FieldUtils.readField(
        nameNodes[0].getNamesystem(), "dtSecretManager", true);
    keeper.stopThreads();
    keeper.reset();
    keeper.startThreads();
  }

  private String obey(String[] words) throws Exception {
    switch (words[0]) {
      case "token" -> {
        return filesOfReader().getDelegationToken("hdfs").encodeToUrlString();
      }
      case "forget" -> forgetTokens();
      case "tokens" -> {
        return String.valueOf(nameNodes[0].getNamesystem().getCurrentTokensCount());
      }
      case "put" -> filesOfReader().copyFromLocalFile(new Path(words[1]), new Path(words[2]));
      case "activate" -> activate(Integer.parseInt(words[1]));
      case "stop" -> {
        int number = Integer.parseInt(words[1]);
        nameNodes[number].stop();
        nameNodes[number] = null;
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "done";
  }

  public static void main(String[] args) {
    try {
      File folder = new File(args[0]);
      // Hadoop looks for its XML files on the class path.
      Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[] {folder.toURI().toURL()}));
      SecuredHdfs cluster = new SecuredHdfs(folder);
      int port = cluster.startKdc();
      cluster.startHdfs();
      System.out.println("answer " + port);
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
      for (String line; (line = input.readLine()) != null;) {
        System.out.println("answer " + cluster.obey(line.split(" ")));
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }
}
