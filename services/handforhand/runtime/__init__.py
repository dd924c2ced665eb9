"""What the services share. Not public: any release may change this package."""
