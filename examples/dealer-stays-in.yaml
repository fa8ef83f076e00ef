description: The dealer can never go out.
plugins: [dealer_stays_in.py]
go_out: dealer_stays_in
