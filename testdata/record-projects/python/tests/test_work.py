from work import churn


class TestWork:
    def test_churns(self):
        assert churn() > 0


def test_other():
    assert True
