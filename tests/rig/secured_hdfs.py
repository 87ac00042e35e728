"""A real HDFS on loopback as a careful site runs it: Kerberos, only TLS, and a pair of NameNodes."""

import subprocess
from pathlib import Path
from typing import Self

from rig.hadoop_cluster import JVM_FLAGS, LOGGING, free_addresses, write_site_file
from rig.java import HADOOP, JUDGES, QUICK_START

REALM = "NUTHATCH.TEST"
STORE_PASSWORD = "not-a-secret"


class SecuredHdfs:
    """Runs inside a `with` block. The user "reader" owns hdfs://pair/reader; "stranger" owns nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        *self.web_addresses, rpc0, rpc1 = (
            each.replace("127.0.0.1", "localhost") for each in free_addresses(4)
        )
        self._write_settings([rpc0, rpc1])

    def __enter__(self) -> Self:
        self._make_certificate()
        (self.folder / "logging.properties").write_text(LOGGING)
        flags = [*JVM_FLAGS, "-Xmx512m", "-Dlog4j.configuration=file:logging.properties"]
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [*HADOOP.command(JUDGES / "SecuredHdfs.java", *flags), str(self.folder)],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        (self.folder / "krb5.conf").write_text(
            f"[libdefaults]\ndefault_realm = {REALM}\nudp_preference_limit = 1\nrdns = false\n"
            'dns_canonicalize_hostname = false\nqualify_shortname = ""\n'
            "dns_lookup_kdc = false\ndns_lookup_realm = false\n"
            f"[realms]\n{REALM} = {{\nkdc = 127.0.0.1:{self._answer()}\n}}\n"
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def order(self, line: str) -> str:
        """tests/judges/SecuredHdfs.java lists the orders."""
        print(line, file=self._process.stdin, flush=True)
        return self._answer()

    def env(self, user: str | None = "reader") -> dict[str, str]:
        """For a command of that user's, or of one with no ticket."""
        return {
            "HADOOP_CONF_DIR": str(self.folder),
            "CURL_CA_BUNDLE": str(self.folder / "certificate.pem"),
            "KRB5_CONFIG": str(self.folder / "krb5.conf"),
            "KRB5_CLIENT_KTNAME": str(self.folder / f"{user}.keytab"),
            "KRB5CCNAME": f"FILE:{self.folder}/{user}.tickets",
        }

    def _answer(self) -> str:
        assert self._process.stdout
        for line in self._process.stdout:
            if line.startswith("answer "):
                return str(line.split()[1])
        raise AssertionError((self.folder / "log").read_text()[-5000:])

    def _make_certificate(self) -> None:
        keytool = [str(HADOOP.jdk / "bin/keytool"), "-keystore", "keys.p12", "-storepass", STORE_PASSWORD]
        keytool += ["-alias", "host", *(f"-J{flag}" for flag in QUICK_START)]
        for step in (
            ["-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "SAN=dns:localhost"],
            ["-exportcert", "-rfc", "-file", "certificate.pem"],
        ):
            subprocess.run([*keytool, *step], cwd=self.folder, check=True, capture_output=True)

    def _write_settings(self, rpc_addresses: list[str]) -> None:
        keytab, web_principal = self.folder / "service.keytab", f"HTTP/localhost@{REALM}"
        core: dict[str, object] = {
            "fs.defaultFS": "hdfs://pair",
            "hadoop.tmp.dir": self.folder / "tmp",
            "hadoop.security.authentication": "kerberos",
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": web_principal,
            "hadoop.http.authentication.kerberos.keytab": keytab,
        }
        hdfs: dict[str, object] = {
            "dfs.nameservices": "pair",
            "dfs.ha.namenodes.pair": "nn0,nn1",
            "dfs.client.failover.proxy.provider.pair": (
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
            ),
            "dfs.namenode.shared.edits.dir": (self.folder / "edits").as_uri(),
            "dfs.ha.standby.checkpoints": "false",
            "dfs.heartbeat.interval": 1,
            "dfs.replication": 1,
            "dfs.http.policy": "HTTPS_ONLY",
            "dfs.block.access.token.enable": "true",
            "dfs.data.transfer.protection": "authentication",
            "dfs.webhdfs.rest-csrf.enabled": "true",
            "dfs.webhdfs.rest-csrf.browser-useragents-regex": ".*",
            "dfs.web.authentication.kerberos.principal": web_principal,
            "dfs.web.authentication.kerberos.keytab": keytab,
            "dfs.datanode.hostname": "localhost",
        }
        for role in "namenode", "datanode":
            hdfs[f"dfs.{role}.kerberos.principal"] = f"hdfs/localhost@{REALM}"
            hdfs[f"dfs.{role}.keytab.file"] = keytab
        for kind in "address", "ipc.address", "http.address", "https.address":
            hdfs[f"dfs.datanode.{kind}"] = "localhost:0"
        for number in range(2):
            hdfs[f"dfs.namenode.rpc-address.pair.nn{number}"] = rpc_addresses[number]
            hdfs[f"dfs.namenode.https-address.pair.nn{number}"] = self.web_addresses[number]
        tls = {
            "ssl.server.keystore.location": self.folder / "keys.p12",
            "ssl.server.keystore.type": "pkcs12",
            "ssl.server.keystore.password": STORE_PASSWORD,
        }
        for name, properties in ("core-site", core), ("hdfs-site", hdfs), ("ssl-server", tls):
            write_site_file(self.folder / f"{name}.xml", properties)
