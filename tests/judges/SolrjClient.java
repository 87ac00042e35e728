import java.util.Date;
import org.apache.solr.client.solrj.SolrClient;
import org.apache.solr.client.solrj.SolrRequest;
import org.apache.solr.client.solrj.impl.HttpJdkSolrClient;
import org.apache.solr.client.solrj.request.SolrQuery;
import org.apache.solr.client.solrj.response.QueryResponse;
import org.apache.solr.common.SolrDocument;
import org.apache.solr.common.SolrException;

/** Searches the core at args[0] as a Java application would, and prints what SolrJ makes of the answers. */
public final class SolrjClient {
  @SuppressWarnings("deprecation") // Applications still ping.
  public static void main(String[] args) throws Exception {
    try (SolrClient client = new HttpJdkSolrClient.Builder(args[0]).useHttp1_1(true).build()) {
      System.out.println("ping " + client.ping().getStatus());

      SolrQuery query = new SolrQuery("rain").setIncludeScore(true).setHighlight(true).addFacetField("host");
      QueryResponse answer = client.query(query.setSort("price", SolrQuery.ORDER.desc));
      SolrDocument first = answer.getResults().get(0);
      boolean hasBest = answer.getResults().getMaxScore() >= (Float) first.get("score");
      System.out.println("found " + answer.getResults().getNumFound() + ", best score " + hasBest);
      System.out.println(first.get("id") + " " + first.get("price") + " "
          + ((Date) first.get("date")).getTime() + " " + answer.getHighlighting().get("a"));
      System.out.println("facets " + answer.getFacetFields());

      answer = client.query(new SolrQuery("id:c"), SolrRequest.METHOD.POST);
      System.out.println("posted " + answer.getResults().get(0).get("content"));

      String field = "colour".repeat(40);
      try {
        client.query(new SolrQuery(field + ":red"));
      } catch (SolrException refusal) {
        System.out.println("refused " + refusal.code() + " " + refusal.getMessage().endsWith(field + '"'));
      }
    }
  }
}
