package io.taskprof.it.cluster;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.type.KerberosTime;
import org.apache.kerby.kerberos.kerb.type.ticket.TgtTicket;

/** A KDC, and ticket caches as {@code kinit} would write them. */
final class EmbeddedKdc {
  private static final long HOUR_MILLIS = 3_600_000;

  private EmbeddedKdc() {}

  /**
   * Writes krb5.conf, keytab, and the ticket caches owner, other and expired to {@code directory}.
   */
  static void start(Path directory) throws Exception {
    MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), Files.createDirectory(directory).toFile());
    kdc.start();
    Files.copy(kdc.getKrb5conf().toPath(), directory.resolve("krb5.conf"));
    File keytab = directory.resolve("keytab").toFile();
    kdc.createPrincipal(keytab, "hadoop/localhost", "owner", "other");

    KrbClient client = new KrbClient(directory.toFile());
    client.setAllowUdp(false);
    client.setKdcTcpPort(kdc.getPort());
    client.init();
    TgtTicket ticket = client.requestTgt("owner@EXAMPLE.COM", keytab);
    client.storeTicket(ticket, directory.resolve("owner").toFile());
    client.storeTicket(
        client.requestTgt("other@EXAMPLE.COM", keytab), directory.resolve("other").toFile());

    KerberosTime past = new KerberosTime(System.currentTimeMillis() - HOUR_MILLIS);
    ticket.getEncKdcRepPart().setEndTime(past);
    ticket.getEncKdcRepPart().setRenewTill(past);
    client.storeTicket(ticket, directory.resolve("expired").toFile());
  }
}
